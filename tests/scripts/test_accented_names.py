"""OpenSimulator sends no request for an owner or from a region whose name is not ASCII."""

import pytest

from tests.region import OPENSIM


@pytest.mark.parametrize(("name", "region"), [("Zoë Smith", "Dice"), ("Ann Smith", "Köln"), ("Ann 🎲", "Dice")])
def test_a_hud_that_opensim_silences_says_why(make_club, name, region):
    club = make_club(OPENSIM)
    hud = club.world.avatar(name, region=region).wear(club.hud_item())
    club.settle(25)
    assert {request.status for request in club.world.requests} == {499}
    assert "name has an accent" in hud.text


def test_a_name_that_only_looks_escaped_is_not_blamed(either_club):
    hud = either_club.world.avatar("Ann%C3%A9 Smith").wear(either_club.hud_item())
    either_club.stop_server()
    either_club.settle(90)
    assert "not answering" in hud.text
