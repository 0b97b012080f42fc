"""A Dice Monsters match as plain text, to copy into a forum."""

import hmac
import re

from flask import Blueprint, Response, abort, request

from perildice.games.monsters import Monsters
from perildice.referee import posts
from perildice.store import matches
from perildice.web.context import referee

routes = Blueprint("posts", __name__)

BETWEEN_POSTS = f"\n\n{'=' * 40}\n\n"


@routes.get("/m/<match_id>/posts")
def forum_posts(match_id: str) -> Response:
    key = request.args.get("key", "").encode(errors="replace")
    with referee().store.read() as db:
        match = matches.load(db, match_id.upper()) if re.fullmatch("[A-Za-z0-9-]+", match_id) else None
        if match is None or (match.link_key and not hmac.compare_digest(key, match.link_key.encode())):
            abort(404, "There is no such match. A private match needs the whole of its link.")
        if match.game != Monsters.id:
            abort(404, "Only a Dice Monsters match has forum posts.")
        text = BETWEEN_POSTS.join(posts.export(db, match, None)) or "No posts yet: the line-ups are not both in."
    return Response(f"{text}\n", mimetype="text/plain", headers={"X-Content-Type-Options": "nosniff"})
