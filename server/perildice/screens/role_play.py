"""What the screens of the role-playing games share: above all the terms that players agree to before a match."""

import zlib
from abc import abstractmethod
from collections.abc import Iterator
from random import Random
from typing import Any, ClassVar

import msgspec

from perildice.games.base import Json, Move, S
from perildice.screens import sheets
from perildice.screens.model import Button, Dialog, buttons
from perildice.screens.names import Names
from perildice.screens.presenter import Outcome, Play, Presenter, Stage
from perildice.table.model import Table
from perildice.text import cut, listing

MENU = Button("Menu", "menu")
CHARACTER = Button("Character", "characters")
PART_BYTES = 150  # two of them and the house rules fit in a dialog


def stamp(table: Table) -> str:
    """Names the terms. A button that agrees carries it, so nobody agrees to terms that they were not shown."""
    terms = msgspec.json.encode([table.code, table.game_id, table.options, table.cast], order="sorted")
    return f"{zlib.crc32(terms):08x}"


def cast_names(table: Table) -> Names:
    return Names(table.people, {player: part["sheet"] for player, part in table.cast.items()})


def faces(rolled: list[int]) -> str:
    return f"[{', '.join(map(str, rolled))}]"


class RolePlayPresenter(Presenter[S]):
    occasion: ClassVar[str] = ""  # completes "Ann challenges Bob to ...", in a game for two
    extra_buttons: ClassVar[tuple[Button, ...]] = ()  # for getting ready

    @abstractmethod
    def brings(self, part: Json) -> str:
        """What matters here of an entry of the table's `cast`."""

    @abstractmethod
    def status(self, stage: Stage[S], names: dict[str, str]) -> str:
        """A live match in a few lines, with these names for the characters."""

    def stakes(self, options: Json) -> str:
        """The house rules that a player must not overlook."""
        return ""

    def is_deadly(self, options: Json) -> bool:
        """Whether the loser suffers what rest cannot mend."""
        return False

    def terms(self, table: Table, limit: int | None = PART_BYTES) -> str:
        """With no limit, the whole sheets."""
        names, lines = cast_names(table), [self.stakes(table.options)]
        if clock := table.options["clock"]:
            lines[0] = f"{lines[0]} Clock: {clock} s.".strip()
        for player, part in table.cast.items():
            who, about = names.character(player), self.brings(part)
            notes = [names(player)] * (who != names(player))
            if part.get("npc") or part.get("approved"):
                notes.append(f"{'NPC of' if part['npc'] else 'approved by'} {sheets.shown(part['group'])}")
            noted = f" ({', '.join(notes)})" if notes else ""
            if limit is None:
                whole = sheets.summary(sheets.sheet_of(str(table.game.sheet_kind), part))
                lines += [f"{who}{noted}: {whole}", f"Brings {about}" if about not in whole else ""]
            else:
                lines.append(cut(f"{cut(who + noted, limit // 2)}: {about}", limit))
        return "\n".join(filter(None, lines))

    def lobby(self, stage: Stage[S], player: str) -> Dialog:
        table, names = stage.table, cast_names(stage.table)
        ended = table.match is not None and stage.state.over and player in stage.state.players
        is_host, for_two = table.acts_as_host(player), table.seat_limits[1] > 1
        ready = [seat.id for seat in table.seats if seat.ready]
        awaited = [names(other) for other in table.cast if other not in ready and other != player]
        if table.invited:
            news, offered = f"Waiting for {names(table.invited[0])} to answer.", buttons("Withdraw")
        elif len(table.seats) < table.seat_limits[0]:
            news, offered = "Challenge somebody nearby, a friend by code, or a bot.", buttons("Challenge")
        elif player in ready:
            news, offered = f"Waiting for {listing(awaited)} to agree.", []
        else:
            news = f"{names(ready[0])} has agreed." if ready else "It starts when you both agree." * for_two
            first = "Play Again" if ended else "Agree" if for_two else "Start"
            offered = [Button(first, f"agree {stamp(table)}")]
            offered += [Button("New Challenge", "challenge")] * bool(self.occasion and (ended or not for_two))
        heading = cut(self.ending(stage), 90) if ended else f"{table.game.title} at table {table.code}"
        offered += [CHARACTER, *self.extra_buttons, *buttons("House Rules")[:is_host], *buttons("Sheets")[:for_two]]
        offered += buttons("Leave", "New Table", "Table", "More", "Help")
        return Dialog("\n".join(filter(None, [heading, self.terms(table), news])), offered)

    def boards(self, stage: Stage[S]) -> Iterator[str]:
        players = stage.state.players
        for limit in (40, 20, 10):
            yield self.status(stage, {player: cut(stage.names.character(player), limit) for player in players})

    def whole_board(self, stage: Stage[S], viewer: str | None) -> str:
        state: Any = stage.state
        lines = [f"{stage.names.character(each)}: {sheets.summary(sheet)}" for each, sheet in state.sheets.items()]
        return "\n".join([next(self.boards(stage)), *lines])

    def menu(self, stage: Stage[S], player: str) -> tuple[str, list[Button]]:
        if player not in stage.table.game.due(stage.state):
            return f"{next(self.boards(stage))}\n{self.whose_turn(stage)}", []
        dialog = self.prompt(stage, player)
        return dialog.prompt, [button for button in dialog.buttons if button != MENU][:8]

    def own_line(self, stage: Stage[S], player: str) -> str:
        due = player in stage.table.game.due(stage.state)
        return "Your move: touch for the menu" if due else "Waiting for the other side"

    def command(self, stage: Stage[S], player: str, words: str, rest: str, rng: Random) -> Outcome | None:
        """A command is its move's name. `roll`, `eat` and `accept` mean other things outside a match."""
        if not words or rest or (words in ("roll", "eat", "accept") and not stage.is_playing(player)):
            return None
        return Play(stage.table.game.read_move({"move": words.partition(" ")[0]}))

    def touch(self, stage: Stage[S], player: str) -> Move | None:
        legal = stage.table.game.legal(stage.state, player)
        return legal[0] if len(legal) == 1 else None
