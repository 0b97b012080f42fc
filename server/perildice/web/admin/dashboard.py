"""The dashboard, the switch for visitors, and the audit log."""

from flask import redirect, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from perildice.referee import Change
from perildice.store import admin_lists, audit, config, players
from perildice.store.audit import FIRST_SIGN_IN
from perildice.web import visitors
from perildice.web.admin import plots
from perildice.web.admin.base import Done, act, after, field, routes, show
from perildice.web.admin.match_log import with_people
from perildice.web.context import referee


@routes.get("/", strict_slashes=False)
def dashboard() -> ResponseReturnValue:
    now = referee().clock()
    span = next((span for span in plots.SPANS if str(span) == request.args.get("days")), 30)
    with referee().store.read() as db:
        is_first, kits = config.get(db, FIRST_SIGN_IN) is None, admin_lists.kits(db).items
    if is_first:
        referee().change(_note_first_sign_in)
        if not kits:
            return redirect("/admin/setup", 303)
    with referee().store.read() as db:
        return show(
            "dashboard",
            is_set_up=any(kit.used_at for kit in kits),
            span=span,
            spans=plots.SPANS,
            activity=plots.activity(db, now, span),
            playing=admin_lists.count_tables(db, "playing"),
            huds=admin_lists.count_present(db, "hud", now),
            matches=with_people(db, admin_lists.recent_matches(db, size=8)),
            visitors=visitors.are_welcome(db),
        )


def _note_first_sign_in(change: Change) -> None:
    config.put_if_absent(change.db, FIRST_SIGN_IN, repr(change.now))
    audit.add(change.db, change.now, "Signed in for the first time")


@routes.post("/visitors")
def switch_visitors() -> Response:
    setting = "off" if field("visitors") == "off" else "on"

    def work(change: Change) -> Done:
        config.put(change.db, "visitors", setting)
        return Done(f"Turned visitors {setting}")

    return act(work, "/admin")


@routes.get("/audit")
def audit_log() -> str:
    with referee().store.read() as db:
        page = admin_lists.audit_log(db, after())
        people = players.people(db, [entry.player for entry in page.items if entry.player])
    return show("audit", page=page, people=people)
