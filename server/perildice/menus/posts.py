"""The link to a Dice Monsters match's forum posts."""

from perildice.errors import Refused
from perildice.games.monsters import Monsters
from perildice.menus.visit import Visit, command
from perildice.store import matches


@command("forum posts", "posts")
def forum_posts(visit: Visit, rest: str) -> None:
    match = matches.latest(visit.change.db, visit.stage.table.code)
    if match is None or match.game != Monsters.id:
        raise Refused("Only a Dice Monsters match has forum posts, and it must be this table's latest.")
    key = f"?key={match.link_key}" if match.link_key else ""
    visit.link("The match as forum posts, ready to copy", f"/m/{match.id}/posts{key}")
    visit.reopen = True
