"""What every route needs."""

from flask import current_app

from perildice.referee import Referee


def referee() -> Referee:
    found: Referee = current_app.extensions["perildice"]
    return found
