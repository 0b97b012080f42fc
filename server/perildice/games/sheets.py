"""The two kinds of character sheet, their limits, and the sum that makes a Prince Valiant pool."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct, field

from perildice.errors import Malformed, Refused
from perildice.games.base import T, convert, tidy_word
from perildice.text import MAX_NAME, clean_name

# The exact odds of a fight or a contest grow with these three: the benchmark times the largest.
MAX_FIGHT_DICE = 20
MAX_HP = 50
MAX_POOL = 50

NEW_HP = 3
SENSES = ("vision", "hearing", "belief")
MAX_SENSE_DIE = 20
MAX_RATING = 10
MAX_TRAITS = 20
MAX_TRAIT_NAME = 24

Name = Annotated[str, Meta(max_length=MAX_NAME)]
SenseDie = Annotated[int, Meta(ge=2, le=MAX_SENSE_DIE)]
Attribute = Annotated[int, Meta(ge=1, le=MAX_RATING)]
TraitName = Annotated[str, Meta(max_length=MAX_TRAIT_NAME)]
TraitNames = Annotated[list[TraitName], Meta(max_length=MAX_TRAITS)]
Skills = Annotated[dict[TraitName, Annotated[int, Meta(ge=0, le=MAX_RATING)]], Meta(max_length=MAX_TRAITS)]
Modifiers = Annotated[dict[TraitName, Annotated[int, Meta(ge=-MAX_RATING, le=MAX_RATING)]], Meta(max_length=MAX_TRAITS)]


class Sheet(Struct, kw_only=True, forbid_unknown_fields=True):
    name: Name = ""  # empty: the character goes by the player's name

    def __post_init__(self) -> None:
        self.name = clean_name(self.name)


class SoulsSheet(Sheet, kw_only=True):
    atk: Annotated[int, Meta(ge=1, le=MAX_FIGHT_DICE)] = 2
    eva: Annotated[int, Meta(ge=0, le=MAX_FIGHT_DICE)] = 1
    hp: Annotated[int, Meta(ge=0, le=MAX_HP)] = NEW_HP
    max_hp: Annotated[int, Meta(ge=1, le=MAX_HP)] = field(default_factory=int)  # if not given, it follows from hp
    vision: SenseDie = 4
    hearing: SenseDie = 4
    belief: SenseDie = 4

    def __post_init__(self) -> None:
        super().__post_init__()
        self.max_hp = self.max_hp or max(self.hp, NEW_HP)
        if self.hp > self.max_hp:
            raise ValueError(f"HP {self.hp} is above the maximum of {self.max_hp}")


class ValiantSheet(Sheet, kw_only=True):
    brawn: Attribute = 4
    presence: Attribute = 3
    skills: Skills = {}
    gear: Modifiers = {}
    wounded: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.skills, self.gear = _clean_traits(self.skills), _clean_traits(self.gear)


SHEET_TYPES: dict[str, type[Sheet]] = {"souls": SoulsSheet, "valiant": ValiantSheet}
SHEET_TITLES = {"souls": "Wild Souls", "valiant": "Prince Valiant"}
SOULS_DICE = {"atk": (1, MAX_FIGHT_DICE), "eva": (0, MAX_FIGHT_DICE), **dict.fromkeys(SENSES, (2, MAX_SENSE_DIE))}
TRAIT_FIELDS = ("skills", "gear")


class PoolChoice(Struct, kw_only=True, forbid_unknown_fields=True):
    """What a player brings to one contest. `skills` and `gear` name lines of the sheet."""

    attribute: Literal["brawn", "presence"] = "brawn"
    skills: TraitNames = []
    gear: TraitNames = []
    modifiers: Modifiers = {}

    def __post_init__(self) -> None:
        self.modifiers = _clean_traits(self.modifiers)


class Pool(NamedTuple):
    coins: int
    shown: str


_PLAIN_WORDS = {
    r"Expected `int` <= (\S+) - at `(\S+)`": r"\2 can be at most \1",
    r"Expected `int` >= (\S+) - at `(\S+)`": r"\2 must be at least \1",
    r"(\w+)\[\.\.\.\]": r"a number in \1",
    r"Expected `str` of length <= (\d+) - at `key` in `(\w+)`": r"a name in \2 has at most \1 characters",
    r"Expected `str` of length <= (\d+) - at `(\w+)`": r"the \2 has at most \1 characters",
    r"Expected `object` of length <= (\d+) - at `(\w+)`": r"\2 can have at most \1 lines",
    r"Object contains unknown field `(\w+)`": r"it has no \1",
}


def checked(given: object, kind: type[T], what: str) -> T:
    """As `convert`, but a limit that a player can run into is put in a player's words."""
    try:
        return convert(given, kind, what)
    except Malformed as error:
        reason = str(error)
    for pattern, words in _PLAIN_WORDS.items():
        reason = re.sub(pattern, words, reason)
    raise Malformed(reason)


def read_sheet(kind: str, given: object) -> Sheet:
    return checked(tidy_fields(given), SHEET_TYPES[kind], "The sheet")


def read_kind(typed: object) -> str:
    wanted = " ".join(str(typed).lower().split())
    for kind, title in SHEET_TITLES.items():
        if wanted in (kind, title.lower()):
            return kind
    raise Malformed(f"The kinds of character are: {', '.join(SHEET_TITLES)}.")


def tidy_fields(given: Any) -> Any:
    """`ATK` and `Max HP` are fields of a sheet as players write them."""
    if not isinstance(given, Mapping):
        return given
    tidied = {"_".join(str(name).lower().split()): value for name, value in given.items()}
    return {name: value if name == "name" else tidy_word(value) for name, value in tidied.items()}


def add_up_pool(sheet: ValiantSheet, choice: PoolChoice) -> Pool:
    """The coins, and their sum in words: "Brawn 3 + Arms 2 + Sword 1 - Mud 1 = 5"."""
    terms = [
        (choice.attribute, getattr(sheet, choice.attribute)),
        *_chosen(sheet.skills, choice.skills, "skill"),
        *_chosen(sheet.gear, choice.gear, "gear"),
        *choice.modifiers.items(),
    ]
    total = sum(value for _, value in terms)
    words = " ".join(f"{'-' if value < 0 else '+'} {name[0].upper()}{name[1:]} {abs(value)}" for name, value in terms)
    coins = min(max(total, 1), MAX_POOL)
    return Pool(coins, f"{words[2:]} = {total}" + (f", played as {coins}" if coins != total else ""))


def fighting_choice(sheet: ValiantSheet) -> PoolChoice:
    """The pool of a player who chose none: Brawn, the Arms skill and all their gear."""
    return PoolChoice(skills=[name for name in sheet.skills if name.casefold() == "arms"], gear=list(sheet.gear))


def _chosen(traits: dict[str, int], names: Iterable[str], what: str) -> list[tuple[str, int]]:
    known = {name.casefold(): (name, value) for name, value in traits.items()}
    wanted = {clean_name(name).casefold(): clean_name(name) for name in names}
    for key, name in wanted.items():
        if key not in known:
            raise Refused(f"The sheet has no {what} {name!r}. It has: {', '.join(traits) or 'none'}.")
    return [known[key] for key in wanted]


def _clean_traits(traits: dict[str, int]) -> dict[str, int]:
    cleaned = {clean_name(name)[:MAX_TRAIT_NAME].strip(): value for name, value in traits.items()}
    if "" in cleaned:
        raise ValueError("Each skill, piece of gear and modifier needs a name")
    if len({name.casefold() for name in cleaned}) < len(traits):
        raise ValueError("A skill, piece of gear or modifier is listed twice")
    return cleaned
