"""The screens of a Wild Souls spirit encounter."""

from perildice.games.base import Event, Json
from perildice.games.sheets import SENSES, SoulsSheet
from perildice.games.souls_spirit import SpiritState
from perildice.screens import sheets
from perildice.screens.model import Dialog, buttons
from perildice.screens.names import Names
from perildice.screens.presenter import Rule, Stage
from perildice.screens.role_play import MENU, RolePlayPresenter

SpiritStage = Stage[SpiritState]
LEVELS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15)

_PERCEIVED = {
    "vision": {"nothing": "sees nothing", "fuzzy": "sees a fuzzy shape", "clear": "sees clearly"},
    "hearing": {"nothing": "hears nothing", "fuzzy": "hears a fuzzy voice", "clear": "hears clearly"},
    "belief": {"nothing": "believes nothing of it", "fuzzy": "is fuzzy about it", "clear": "believes clearly"},
}


class SpiritPresenter(RolePlayPresenter[SpiritState]):
    label = "Souls Spirit"
    help = (
        "You meet a spirit, and roll your Vision, Hearing and Belief dice against its level.\n"
        "A face above the level is clear, a 1 is nothing, and any other is fuzzy. Nobody wins or loses.\n"
        "The roll is said in local chat: you write the story."
    )
    rules = (Rule("level", "Level", "A sense is clear if its die shows more.", {n: str(n) for n in LEVELS}),)
    commands = ("roll",)

    def brings(self, part: Json) -> str:
        level = f". Their group has set the level to {part['level']}" if "level" in part else ""
        return sheets.senses(SoulsSheet(**part["sheet"])) + level

    def stakes(self, options: Json) -> str:
        return f"A spirit of level {options['level']}."

    def status(self, stage: SpiritStage, names: dict[str, str]) -> str:
        [(player, name)] = names.items()
        return f"{name} meets a spirit of level {stage.state.level}\n{sheets.senses(stage.state.sheets[player])}"

    def prompt(self, stage: SpiritStage, player: str) -> Dialog:
        needed = f"A face above {stage.state.level} is clear."
        return Dialog(f"{next(self.boards(stage))}\n{needed}", [*buttons("Roll", "Other Level"), MENU])

    def narrate(self, event: Event, names: Names) -> str:
        who, facts = names.character(event.by), event.facts
        if event.kind == "spirit_met":
            return f"{who} senses a spirit of level {facts['level']}."
        rolls = {sense: f"{sense.title()} d{facts['sides'][sense]}: {facts['faces'][sense]}" for sense in SENSES}
        vision, hearing, belief = (f"{_PERCEIVED[sense][facts['senses'][sense]]} ({rolls[sense]})" for sense in SENSES)
        return f"{who} {vision}, {hearing} and {belief}."

    def ending(self, stage: SpiritStage) -> str:
        found = ", ".join(f"{sense} {clarity}" for sense, clarity in stage.state.senses.items())
        return f"{found.capitalize()}." if stage.state.faces else "The spirit fades."

    def suspense(self, event: Event, names: Names) -> tuple[str, str] | None:
        if event.kind != "sensed":
            return None
        shown = " ".join(str(event.facts["faces"][sense]) for sense in SENSES)
        return f"{names.character(event.by)} reaches out...", shown


PRESENTER = SpiritPresenter()
