import pytest

from tests.opensim.looks import has_room_on_screen
from tests.region.objects import HUD_POINTS


@pytest.mark.parametrize("point", HUD_POINTS)
def test_the_hud_leaves_room_for_its_text_at_every_point(club, point):
    hud = club.world.avatar("Ann Smith").wear(club.hud_item(), point)
    club.settle()
    assert has_room_on_screen(hud.params["PRIM_POS_LOCAL"], point)
