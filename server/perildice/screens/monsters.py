"""Dice Monsters' menus, floating text and chat lines."""

from collections.abc import Iterator
from random import Random

from perildice.errors import Malformed, Refused
from perildice.games.base import Event, Json, Move
from perildice.games.duel import opponent
from perildice.games.monsters import MONSTERS, POWER, Battle, MonstersState, Setup
from perildice.screens.line_ups import EITHER, read_line_up
from perildice.screens.model import Button, Dialog, buttons
from perildice.screens.names import Names
from perildice.screens.presenter import Outcome, Play, Presenter, Rule, Stage
from perildice.text import counted

MonstersStage = Stage[MonstersState]
BATTLES_A_POINT = 1.9  # of the target: the loser scores too, and some battles are ties
SECONDS_A_BATTLE = 15  # people's pace, not the server's

_BATTLE, _LINE_UP, _RANDOM, _POSTS, _MENU = buttons("Battle", "Line Up", "Random", "Forum Posts", "Menu")
_TYPE = Button("Type...", "type line up")
_POWERS = ", ".join(f"{monster.title()} {power}" for monster, power in POWER.items())


class MonstersPresenter(Presenter[MonstersState]):
    help = (
        f"Put one monster on each face of your die. Their powers: {_POWERS}.\n"
        "In a battle each of you rolls two dice: one picks your monster, and the other is added to its power.\n"
        "The higher total scores a point, and the two monsters change sides. A tie sends every monster home.\n"
        "The first to 5 points wins, unless the house rules say otherwise."
    )
    rules = (Rule("target", "Target", "The points that win.", {n: str(n) for n in (1, 2, 3, 5, 7, 10)}),)
    commands = ("battle", "roll", "line up", "line-up", "lineup", "setup", "set up", "random", "type line up")
    own_line_bytes = 40

    def boards(self, stage: MonstersStage) -> Iterator[str]:
        for name_bytes in (12, 6):
            short = stage.names.short(stage.state.players, name_bytes)
            yield "\n".join(_position(stage.state, short, None))

    def whole_board(self, stage: MonstersStage, viewer: str | None) -> str:
        return "\n".join(_position(stage.state, {each: stage.names(each) for each in stage.state.players}, viewer))

    def own_line(self, stage: MonstersStage, player: str) -> str:
        state = stage.state
        if state.hidden:
            return f"You: {_row(state.slots[player])}" if state.slots[player] else "Set your line-up"
        return "Your turn" if state.turn == player else "Their turn"

    def narrate(self, event: Event, names: Names) -> str:
        who, facts = names(event.by), event.facts
        match event.kind:
            case "lined_up":
                return f"{who} sets a line-up, and rolls {facts['face']} for who goes first."
            case "order_rerolled":
                return f"A tie, so both roll again: {_each(facts['faces'], names)}."
            case "order_set":
                line_ups = [f"{names(player)}: {_row(slots)}" for player, slots in facts["slots"].items()]
                return "\n".join([f"{who} rolled lower, and goes first. The line-ups, from face 1:", *line_ups])
            case "monster_sent":
                return f"{who} rolls {facts['slot']} and {facts['bonus']}: {_sum(facts)}."
            case "battled":
                return f"{_verdict(facts, names)} Points: {_each(facts['points'], names)}."
        return ""

    def ending(self, stage: MonstersStage) -> str:
        state = stage.state
        score = " to ".join(map(str, sorted(state.points.values(), reverse=True)))
        return super().ending(stage) + ("" if state.left else f" {score}")

    def likely_length(self, players: int, options: Json) -> str:
        target = options["target"]
        battles = 1 if target == 1 else round(target * BATTLES_A_POINT) - 1
        return f"About {counted(battles, 'battle')}, {1 + round(battles * SECONDS_A_BATTLE / 60)} min"

    def suspense(self, event: Event, names: Names) -> tuple[str, str] | None:
        if event.kind != "monster_sent":
            return None
        return f"{names(event.by)} rolls for a monster...", _sum(event.facts)

    def touch(self, stage: MonstersStage, player: str) -> Move | None:
        return None if stage.state.hidden else Battle()

    def prompt(self, stage: MonstersStage, player: str) -> Dialog:
        state = stage.state
        if state.hidden:
            return _choosing([])
        other = opponent(state, player)
        lines = [f"You {state.points[player]}, {stage.names(other)} {state.points[other]}. First to {state.target}."]
        if state.waiting:
            lines.append(f"Their {state.waiting.monster.title()} makes {state.waiting.total}. Can you beat it?")
        elif state.last_battle:
            lines.insert(0, _verdict(state.last_battle.facts, stage.names))
        lines.append(f"Your faces, from 1: {_row(state.slots[player])}")
        return Dialog("\n".join(lines), [_BATTLE, *buttons("Odds"), _MENU])

    def menu(self, stage: MonstersStage, player: str) -> tuple[str, list[Button]]:
        prompt = f"{self.whole_board(stage, player)}\n{self.whose_turn(stage)}"
        if not stage.state.slots[player]:
            return prompt, [_LINE_UP, _RANDOM, _TYPE]
        return prompt, [_BATTLE, _POSTS] if stage.state.turn == player else [_POSTS]

    def lobby_buttons(self, stage: MonstersStage, player: str) -> list[Button]:
        return [_POSTS] if stage.table.match else []

    def command(self, stage: MonstersStage, player: str, words: str, rest: str, rng: Random) -> Outcome | None:
        playing = stage.is_playing(player)
        setting_up = playing and not stage.state.slots[player]
        if (words == "roll" and (rest or not playing)) or (not words and not (setting_up and _is_line_up(rest))):
            return None
        if not playing:
            raise Refused("You are not in this match." if stage.table.live_match else "The match has not started yet.")
        if words in ("battle", "roll"):
            return Play(Battle())
        if not setting_up:
            raise Refused("Your line-up is set, and cannot be changed.")
        if words == "type line up":
            how = "Type your monsters for the faces 1 to 6, by name, initial or power."
            return Dialog(f"{how}\n{_POWERS}\nLike: ogre bear lion wolf bird slime, or 654321.", typed="line up")
        at_random = words == "random" or rest.lower() == "random"
        return _set_up(read_line_up("" if rest.lower() == "random" else rest), rng if at_random else None)


def _is_line_up(text: str) -> bool:
    try:
        return bool(read_line_up(text))
    except Malformed:
        return False


def _set_up(chosen: list[str], rng: Random | None) -> Outcome:
    """With `rng`, the faces that are left are filled at random."""
    if EITHER in chosen:
        face = chosen.index(EITHER)
        readings = {name: " ".join([*chosen[:face], name, *chosen[face + 1 :]]) for name in ("bird", "bear")}
        offered = [Button(name.title(), f"line up {reading}") for name, reading in readings.items()]
        return Dialog(f"Which is the B on face {face + 1}?", offered)
    unused = [monster for monster in MONSTERS if monster not in chosen]
    if len(unused) > 1 and rng is None:
        return _choosing(chosen)
    slots = chosen + (rng.sample(unused, len(unused)) if rng else unused)
    return Play(Setup(slots), f"Your line-up, from face 1: {_row(slots)}.")


def _choosing(chosen: list[str]) -> Dialog:
    """What has been chosen so far travels in the buttons."""
    so_far = " ".join(chosen)
    offered = [Button(name.title(), f"line up {so_far} {name}") for name in MONSTERS if name not in chosen]
    lead = f"So far: {_row(chosen)}" if chosen else "Put a monster on each face. Nobody sees it until both are in."
    undo = Button("Undo", " ".join(["line up", *chosen[:-1]]))
    others = [Button("Random", f"random {so_far}"), undo] if chosen else [_RANDOM, _TYPE]
    return Dialog(f"{lead}\nPowers: {_POWERS}\nWhich goes on face {len(chosen) + 1}?", [*offered, *others, _MENU])


def _position(state: MonstersState, named: dict[str, str], viewer: str | None) -> Iterator[str]:
    if state.hidden:
        yield f"Setting up. First to {state.target}"
        for player, slots in state.slots.items():
            yield f"{named[player]}: {'choosing' if not slots else _row(slots) if player == viewer else 'ready'}"
        return
    yield f"Battle {state.battles + 1}, first to {state.target}"
    for player, slots in state.slots.items():
        sent = state.waiting if player == state.first else None
        doing = f", {sent.monster.title()} makes {sent.total}" if sent else ", to roll" * (player == state.turn)
        yield f"{named[player]}: {counted(state.points[player], 'point')}{doing}"
        yield _row(slots)


def _row(slots: list[str]) -> str:
    return " ".join(slots).title()


def _sum(fighter: Json) -> str:
    return f"{fighter['monster'].title()} {fighter['power']} + {fighter['bonus']} = {fighter['total']}"


def _each(numbers: dict[str, int], names: Names) -> str:
    return ", ".join(f"{names(player)} {number}" for player, number in numbers.items())


def _verdict(battle: Json, names: Names) -> str:
    higher, lower = sorted(battle["fighters"].values(), key=lambda fighter: -fighter["total"])
    if battle["winner"] is None:
        return f"A tie at {higher['total']}: every monster goes back to where it started."
    blow = f"{higher['monster'].title()} beats {lower['monster'].title()}, {higher['total']} to {lower['total']}"
    return f"{names(battle['winner'])} scores: {blow}, and they change sides."


PRESENTER = MonstersPresenter()
