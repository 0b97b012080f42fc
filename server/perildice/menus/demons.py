"""Demonslaying's shortcuts, each of which makes several moves in one click."""

from perildice.games.demons import Attack, Throw
from perildice.menus.visit import Visit, command
from perildice.screens.demons import check_due, read_faces


@command("quick round")
def quick_round(visit: Visit, rest: str) -> None:
    stage, player = visit.stage, visit.player.id
    check_due(stage, player)
    game, this_round = stage.table.game, stage.state.round
    while stage.state.round == this_round and player in game.due(stage.state):
        visit.act(game.suggest(stage.state, player, visit.change.rng))


@command("throw and attack")
def throw_and_attack(visit: Visit, rest: str) -> None:
    stage, player = visit.stage, visit.player.id
    check_due(stage, player)
    visit.act(Throw(read_faces(rest, stage.state.hands[player])))
    if player in stage.state.living:
        visit.act(Attack())
