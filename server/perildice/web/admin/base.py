"""What every admin route shares: the guard, and the way that a form becomes one audited change."""

import hashlib
import re
import secrets
from collections.abc import Callable
from typing import NamedTuple

from flask import Blueprint, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from perildice import text
from perildice.errors import Malformed, NotFound, Refused
from perildice.referee import Change
from perildice.store import audit
from perildice.store.receipts import Reply
from perildice.web import error_pages, filters, signin
from perildice.web.context import referee

routes = Blueprint("admin", __name__, url_prefix="/admin")

_FOR_STRANGERS = (
    "This part is for whoever runs this server. To sign in, run `perildice admin-link` there, and follow the link."
)


class Done(NamedTuple):
    """What the audit log keeps of an action, and the admin is told. Neither text may name a player."""

    action: str
    detail: str = ""
    table: str | None = None
    player: str | None = None


@routes.before_request
def only_for_the_admin() -> ResponseReturnValue | None:
    if signin.current("admin") is None:
        return error_pages.page(401, _FOR_STRANGERS, {"HX-Refresh": "true"})
    if any(not re.fullmatch(r"[\w-]{1,64}", str(part), re.ASCII) for part in (request.view_args or {}).values()):
        raise NotFound("There is no page at this address.")
    return None


@routes.post("/signout")
def sign_out() -> Response:
    signin.sign_out("admin")
    flash("You are signed out.", "good")
    return redirect("/", 303)


def once(work: Callable[[Change], Done]) -> bool:
    """Does what a form asks and audits it, in one commit, however often it is sent. Returns whether it was done."""
    if not request.form.get("form_id"):
        raise Malformed("That form has no id. Go back, reload the page and try again.")
    sent = repr([request.path, *((name, value) for name, value in request.form.lists() if name != "csrf_token")])

    def answer(change: Change) -> Reply:
        done = work(change)
        audit.add(change.db, change.now, *done)
        return Reply(200, f"{done.action}{': ' if done.detail else ''}{done.detail}.")

    receipt = f"admin {hashlib.sha256(sent.encode()).hexdigest()}"
    reply = referee().once(receipt, answer, lambda _, refusal: _not_done(refusal))
    flash(reply.body, "good" if reply.status == 200 else "bad")
    return reply.status == 200


def _not_done(refusal: Refused) -> Reply:
    return Reply(refusal.status, f"Nothing was changed. {refusal}")


def act(work: Callable[[Change], Done], then: str, otherwise: str = "") -> Response:
    return redirect(then if once(work) else otherwise or then, 303)


def field(name: str) -> str:
    return request.form.get(name, "")


def after(name: str = "after") -> str:
    return request.args.get(name, "")


def show(template: str, **values: object) -> str:
    return render_template(f"admin/{template}.html", **values)


@routes.app_template_global()
def new_form_id() -> str:
    return secrets.token_hex(12)


@routes.app_template_filter()
def ago(at: float) -> str:
    seconds = referee().clock() - at
    if seconds >= 14 * 86_400:
        return filters.when(at).partition(",")[0]
    return text.ago(seconds)
