"""The one way in: every change is locked, made once, and on disk before anybody is told."""

from perildice.referee.change import Change
from perildice.referee.referee import Referee

__all__ = ["Change", "Referee"]
