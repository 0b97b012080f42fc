"""Peril Dice's menus and commands."""

from collections.abc import Iterator
from random import Random

from perildice.errors import Malformed, Refused
from perildice.games.base import Event, Json, Move
from perildice.games.peril import (
    DICE,
    EnterRoll,
    LoseLife,
    Peril,
    PerilState,
    Pick,
    ResetLives,
    Roll,
    TakePeril,
)
from perildice.odds import expected_rounds
from perildice.screens import peril_text
from perildice.screens.limits import paged
from perildice.screens.model import Button, Dialog, Mood, buttons
from perildice.screens.names import Names
from perildice.screens.presenter import Outcome, Play, Presenter, Rule, Stage, confirm, is_yes, read_numbers, read_page
from perildice.table.moves import KeepNumbers
from perildice.text import counted, listing

PerilStage = Stage[PerilState]
SECONDS_A_ROUND = 15  # people's pace, not the server's

_SET_DICE, _TAKE_PERIL, _LOSE_LIFE, _RESET_LIVES, _PICK, _ROLL, _ENTER_ROLL, _QUICK, _KEEP, _STOP_KEEPING = buttons(
    *("Set Dice", "Set Yourself in Peril", "Lose Life", "Reset Lives", "Pick Numbers", "Roll", "Enter Roll"),
    *("Quick Pick", "Keep my numbers", "Stop keeping"),
)
_IN_PLAY = ("pick numbers", "pick", "add number", "pad", "type numbers", "quick pick", "quick", "enter roll")


class PerilPresenter(Presenter[PerilState]):
    help = (
        "One player is in peril. Each round everybody picks numbers, and the player in peril rolls.\n"
        "If another player picked that face, the peril passes to them. Any other face costs the roller a life.\n"
        "The fewer lives the roller has, the more numbers everybody picks. The last one alive wins."
    )
    rules = (
        Rule("die", "Die", "Auto fits the die to the players.", {"auto": "auto", **{n: f"d{n}" for n in DICE}}),
        Rule("lives", "Lives", "Fewer lives make a shorter game.", {3: "3", 2: "2", 1: "1"}),
        Rule(
            "corrections",
            "Corrections",
            "Enter Roll, Reset Lives and Set Yourself in Peril change a game by hand.",
            {"ask": "ask the host", "free": "free", "off": "off"},
        ),
    )
    commands = (
        *_IN_PLAY,
        *("set dice", "set die", "set yourself in peril", "peril", "lose life", "reset lives", "roll"),
        *("keep my numbers", "keep", "stop keeping"),
    )
    own_line_bytes = 42

    def boards(self, stage: PerilStage) -> Iterator[str]:
        return peril_text.boards(stage)

    def whole_board(self, stage: PerilStage, viewer: str | None) -> str:
        return peril_text.whole_board(stage, viewer)

    def own_line(self, stage: PerilStage, player: str) -> str:
        return peril_text.own_line(stage, player)

    def narrate(self, event: Event, names: Names) -> str:
        return peril_text.narrate(event, names)

    def ending(self, stage: PerilStage) -> str:
        return "\n".join(filter(None, [super().ending(stage), peril_text.last_verdict(stage, 10)]))

    def mood(self, stage: PerilStage, player: str, due: list[str]) -> Mood:
        if player == stage.state.peril:
            return Mood.PERIL
        return super().mood(stage, player, due) if stage.state.lives[player] else Mood.OUT

    def likely_length(self, players: int, options: Json) -> str:
        rounds = expected_rounds(players, Peril().read_options(options))
        return f"About {counted(round(rounds), 'round')}, {max(1, round(rounds * SECONDS_A_ROUND / 60))} min"

    def suspense(self, event: Event, names: Names) -> tuple[str, str] | None:
        if event.kind != "rolled" or event.facts["entered_by"]:
            return None
        return f"{names(event.by)} rolls the d{event.facts['die']}...", str(event.facts["face"])

    def touch(self, stage: PerilStage, player: str) -> Move | None:
        return None if stage.state.still_picking else Roll()

    def whose_turn(self, stage: PerilStage) -> str:
        picking = stage.state.still_picking
        wait = f" Still to pick: {stage.names.listed(picking)}." if picking else ""
        return f"It is {stage.names(stage.state.peril)}'s roll.{wait}"

    def describe(self, move: Json) -> str:
        words = {"take_peril": "take the peril", "reset_lives": "reset their lives"}
        return words.get(move["move"], f"enter a roll of {move.get('face')}")

    def prompt(self, stage: PerilStage, player: str) -> Dialog:
        if stage.state.still_picking:
            return _pad(stage, player, 0)
        prompt = f"{peril_text.headline(stage)}\nEverybody has picked. {peril_text.risk(stage.state)}"
        by_hand = [_ENTER_ROLL] if stage.table.options["corrections"] != "off" else []
        return Dialog(f"{prompt}\nRoll here, or touch the die.", [_ROLL, *by_hand, Button("Menu", "menu")])

    def menu(self, stage: PerilStage, player: str) -> tuple[str, list[Button]]:
        state, seat = stage.state, stage.table.seat(player)
        shortcut = _STOP_KEEPING if seat and seat.liked is not None else _QUICK
        if player in state.still_picking:
            first = [_PICK, shortcut, _ROLL]
        else:
            shortcut = _KEEP if shortcut is _QUICK else shortcut
            first = [_ROLL, _PICK, shortcut] if player == state.peril else [_PICK, shortcut, _ROLL]
        prompt = f"{peril_text.headline(stage)}\n{self.own_line(stage, player)}\n{self.whose_turn(stage)}"
        return prompt, [*first, _SET_DICE, _TAKE_PERIL, _ENTER_ROLL, _LOSE_LIFE, _RESET_LIVES]

    def lobby_buttons(self, stage: PerilStage, player: str) -> list[Button]:
        return [_TAKE_PERIL, _SET_DICE, _PICK, _LOSE_LIFE, _RESET_LIVES]

    def command(self, stage: PerilStage, player: str, words: str, rest: str, rng: Random) -> Outcome | None:
        if (words == "roll" and rest) or (not words and not (stage.is_playing(player) and _is_numbers(rest))):
            return None
        match words:
            case "set dice" | "set die":
                return _set_dice(stage, rest)
            case "set yourself in peril" | "peril":
                return _take_peril(stage, player, rest)
            case "stop keeping":
                return Play(KeepNumbers(on=False), "You pick for yourself again.")
            case "keep my numbers" | "keep":
                return Play(KeepNumbers(), "Your numbers are picked for you until you choose Stop keeping.")
        if not stage.is_playing(player):
            raise Refused("You are not in this match." if stage.table.live_match else "The match has not started yet.")
        if words in _IN_PLAY or not words:
            return _enter_roll(stage, rest) if words == "enter roll" else _picking(stage, player, words, rest, rng)
        lives = stage.state.lives[player]
        if words == "roll":
            if player != stage.state.peril or stage.state.still_picking:
                raise Refused(self.whose_turn(stage))
            return Play(Roll())
        if words == "reset lives":
            return "You have all your lives." if lives == stage.state.full_lives else Play(ResetLives())
        if is_yes(rest) or not lives:
            return Play(LoseLife())
        cost = "It is your last: you will be out." if lives == 1 else f"You have {lives}."
        return confirm(f"Give up a life? {cost}", "Lose a life", "lose life")


def _is_numbers(text: str) -> bool:
    try:
        return bool(read_numbers(text))
    except Malformed:
        return False


def _set_dice(stage: PerilStage, rest: str) -> Outcome:
    if rest:
        return Play(Peril().read_move({"move": "set_die", "sides": rest}))
    odds = "\n".join(f"d{sides}: {100 / sides:.1f}% for each number" for sides in DICE)
    choice = stage.state.die_choice if stage.table.live_match else stage.table.options["die"]
    now = "Auto" if choice == "auto" else f"d{choice}"
    prompt = f"Which die? It is {now} now.\n{odds}\nAuto: the smallest with three faces for each player."
    labels = [*(f"d{sides}" for sides in DICE), "Auto"]
    return Dialog(prompt, [*(Button(label, f"set dice {label}") for label in labels), Button("Menu", "menu")])


def _take_peril(stage: PerilStage, player: str, rest: str) -> Outcome:
    if stage.table.live_match:
        return "You are in peril already." if stage.state.peril == player else Play(TakePeril())
    if is_yes(rest):
        return Play(TakePeril())
    seated = stage.names.listed([seat.id for seat in stage.table.seats if not seat.away])
    return confirm(f"Start now, with you in peril?\nSeated: {seated}.", "Start now", "peril")


def _enter_roll(stage: PerilStage, rest: str) -> Outcome:
    if stage.table.options["corrections"] == "off":
        raise Refused("Enter Roll is a correction, and this table has turned corrections off.")
    if stage.state.still_picking:
        raise Refused("Not everyone has picked yet.")
    if rest and not rest.startswith("page"):
        faces = read_numbers(rest)
        if len(faces) != 1:
            raise Malformed("Give the one face that the die showed.")
        return Play(EnterRoll(faces[0]))
    faces_offered = [Button(str(face), f"enter roll {face}") for face in range(1, stage.state.die + 1)]
    prompt = "Which face did the other die show?\nThis is a correction: the match will not count for the leaderboard."
    return Dialog(prompt, paged(faces_offered, read_page(rest[5:]), "enter roll page"), "enter roll")


def _picking(stage: PerilStage, player: str, words: str, rest: str, rng: Random) -> Outcome:
    state = stage.state
    if not state.lives[player]:
        raise Refused("You are out of this match.")
    # With a full set of picks, picking again starts afresh.
    held = state.picks[player] if player in state.still_picking else []
    if words in ("quick pick", "quick"):
        free = [face for face in state.open_to(player) if face not in held]
        return Play(Pick(sorted(held + rng.sample(free, state.allowance - len(held)))))
    if words == "type numbers":
        wanted = f"Type {counted(state.allowance, 'number')} from 1 to {state.die}, like 3 7 12."
        return Dialog(f"{wanted}\nFree: {' '.join(map(str, state.open_to(player)))}", typed="pick")
    if words == "pad" or not rest:
        return _pad(stage, player, read_page(rest))
    numbers = list(dict.fromkeys(read_numbers(rest)))
    if words == "add number" or len({*held, *numbers}) <= state.allowance:
        numbers = list(dict.fromkeys(held + numbers))
    return _pick_what_is_free(state, player, numbers)


def _pick_what_is_free(state: PerilState, player: str, numbers: list[int]) -> Play:
    free = state.open_to(player)
    taken = [number for number in numbers if 1 <= number <= state.die and number not in free]
    if not taken or len(numbers) > state.allowance:
        return Play(Pick(numbers))
    kept = [number for number in numbers if number not in taken]
    news = f"{listing(list(map(str, taken)))} {'is' if len(taken) == 1 else 'are'} taken."
    if not kept:
        raise Refused(news)
    return Play(Pick(kept), f"{news} You hold {listing(list(map(str, kept)))}.")


def _pad(stage: PerilStage, player: str, page: int) -> Dialog:
    """Each player's pad leads with a different part of the die, so that those who click at once seldom clash."""
    state = stage.state
    held = state.picks[player] if player in state.still_picking else []
    living = state.living
    lead = 1 + living.index(player) * state.die // len(living)
    free = sorted((face for face in state.open_to(player) if face not in held), key=lambda n: (n - lead) % state.die)
    numbers = [Button(str(face), f"add number {face}") for face in free]
    wanted = state.allowance - len(held)
    ask = f"You hold {peril_text.numbers(held)}. Pick {wanted} more." if held else f"Pick {counted(wanted, 'number')}."
    if state.shared:
        ask += " The die is small: picks may be shared, and are hidden until the roll."
    lines = [peril_text.last_verdict(stage, 20), peril_text.headline(stage), ask]
    fixed = [_QUICK, _KEEP, Button("Type...", "type numbers")]
    return Dialog("\n".join(filter(None, lines)), paged(numbers, page, "pad", fixed), "add number")


PRESENTER = PerilPresenter()
