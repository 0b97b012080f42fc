"""Exact odds in plain words, for chat and for the live board."""

from perildice.games.base import AnyGame, Json
from perildice.games.hands import HAND_SIZE
from perildice.screens.demons_text import faces
from perildice.screens.names import Names


def odds_in_words(game: AnyGame, odds: Json, names: Names) -> str:
    """`odds` is from `odds_at`. The first line is a heading, and the last says what is assumed."""
    if "advice" in odds:
        heading = "The best dice to keep"
        lines = [f"{names(player)}: {_advice(advice)}" for player, advice in odds["advice"].items()]
    elif "senses" in odds:
        heading = "What the senses may bring"
        lines = [f"{sense.title()}: {_spread(chances)}" for sense, chances in odds["senses"].items()]
    else:
        heading = "The chance to win" + " the next battle" * (odds.get("scope") == "battle")
        ranked = sorted(odds["win"].items(), key=lambda pair: -pair[1])
        lines = [f"{names.character(player)}: {percent(chance)}" for player, chance in ranked]
        lines += [f"A tie: {percent(odds['tie'])}"] if odds.get("tie") else []
    return "\n".join([f"{heading} ({game.title}):", *(lines or ["Nobody has a throw left."]), odds["assumes"]])


def percent(chance: float) -> str:
    """Only a certainty is 0% or 100%."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def _advice(advice: Json) -> str:
    keep, damage = advice["keep"], advice["damage"]
    if len(keep) == HAND_SIZE:
        return f"attack now, for {damage:.0f} damage"
    return f"{f'keep {faces(keep)}' if keep else 'throw all five'}, for {damage:.1f} damage on average"


def _spread(chances: dict[str, float]) -> str:
    return ", ".join(f"{result} {percent(chance)}" for result, chance in chances.items() if chance)
