"""A stored match's forum posts, as one viewer may have them."""

from perildice.forum_posts import forum_posts
from perildice.record import record_from
from perildice.referee import records
from perildice.store import Db, matches
from perildice.store.matches import StoredMatch


def export(db: Db, match: StoredMatch, viewer: str | None) -> list[str]:
    names = {player: person.name for player, person in matches.people(db, match).items()}
    return forum_posts(record_from(records.export(db, match, viewer)), names)
