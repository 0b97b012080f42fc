import pytest

from tests.region import OPENSIM, SECOND_LIFE, Item
from tests.region.rig import Rig, both_platforms, repeat, script

LISTEN = 'llListen(5, "", NULL_KEY, "");'
ECHO = "listen(integer channel, string name, key speaker, string text) { llOwnerSay(text); }"


@both_platforms
@pytest.mark.parametrize(
    ("text", "labels"),
    [("", '"a"'), ("é" * 256, '"a"'), ("?", '""'), ("?", f'"{"é" * 13}"'), ("?", "1"), ("?", ", ".join(['"a"'] * 13))],
    ids=["no text", "long text", "empty label", "long label", "number", "13 buttons"],
)
def test_a_dialog_past_a_limit_is_an_error_and_is_not_shown(profile, text, labels):
    rig = Rig(profile, f'llDialog(llGetOwner(), "{text}", [{labels}], 5);').run()
    assert (rig.ann.dialog, rig.faults) == (None, ["error"])


@pytest.mark.parametrize(("profile", "length", "faults"), [(SECOND_LIFE, 24, []), (OPENSIM, 23, ["cut"])])
def test_opensim_cuts_a_label_at_23_bytes(profile, length, faults):
    rig = Rig(profile, f'llDialog(llGetOwner(), "{"?" * 511}", ["{"x" * 24}"], 5);').run()
    assert (rig.ann.dialog.buttons, rig.faults) == (["x" * length], faults)


def test_a_new_dialog_replaces_the_last_which_can_still_be_answered():
    asks = 'llDialog(llGetOwner(), "?", ["a", "b", "c", "d"], 5); llTextBox(llGetOwner(), "?", 5);'
    rig = Rig(SECOND_LIFE, LISTEN + asks, ECHO).run(3)
    old = rig.ann.dialogs[0]
    rig.ann.type("x" * 300)
    assert (rig.ann.dialog, old.rows) == (None, [["d"], ["a", "b", "c"]])
    rig.ann.click("d", old)
    assert rig.run().said == ["x" * 250, "d"]


@pytest.mark.parametrize(("profile", "limit"), [(SECOND_LIFE, 1024), (OPENSIM, 1023)])
def test_chat_is_cut_at_the_platforms_limit(profile, limit):
    rig = Rig(profile, f'llOwnerSay("{"x" * limit}"); llOwnerSay("{"x" * (limit + 1)}");').run()
    assert (rig.said, rig.faults) == (["x" * limit] * 2, ["cut"])


@both_platforms
def test_floating_text_is_cut_at_254_bytes_between_characters(profile):
    rig = Rig(profile, f'llSetText("{"€" * 85}", <1, 0, 0>, 1);').run()
    assert (rig.prim.text, rig.prim.colour, rig.faults) == ("€" * 84, (1, 0, 0), ["cut"])


@pytest.mark.parametrize(("profile", "count", "fault"), [(SECOND_LIFE, 65, "halt"), (OPENSIM, 64, "dropped")])
def test_one_listen_too_many_fails(profile, count, fault):
    rig = Rig(profile, repeat(count + 1, 'llListen(i, "", "", "");')).run()
    assert (len(rig.prim.script.listens), rig.faults) == (count, [fault])


@pytest.mark.parametrize("call", ['llSay(0, "a");', 'llRegionSayTo(llGetOwner(), 0, "a");'])
def test_the_200th_public_line_in_ten_seconds_is_dropped(call):
    rig = Rig(SECOND_LIFE, repeat(200, call)).run()
    assert (len(rig.said), rig.faults) == (199, ["throttled"])


def test_gifts_are_throttled_across_an_owners_objects():
    rig = Rig(SECOND_LIFE)
    for _ in range(3):
        rig.ann.rez(Item("Box", script(repeat(834, 'llGiveInventory(llGetOwner(), "Gift");')), [Item("Gift")]))
    assert (len(rig.run(1700).ann.inventory), rig.faults) == (2500, ["throttled"] * 2)


@pytest.mark.parametrize(
    ("call", "place", "heard"),
    [
        ("llSay", ("Dice", (148, 128, 25)), ["a"]),
        ("llSay", ("Dice", (149, 128, 25)), []),
        ("llRegionSay", ("Dice", (0, 0, 0)), ["a"]),
        ("llRegionSay", ("Elsewhere", (128, 128, 25)), []),
    ],
)
def test_chat_carries_only_as_far_as_its_range_and_never_to_its_speaker(call, place, heard):
    rig = Rig(SECOND_LIFE, LISTEN, ECHO).run()
    bob = rig.world.avatar("Bob Jones", region=place[0], position=place[1])
    bob.wear(Item("HUD", script(f'{LISTEN} {call}(5, "a");', ECHO)))
    assert (rig.run().said, bob.chat) == (heard, [])


def test_a_test_can_forge_and_drop_region_chat():
    rig = Rig(SECOND_LIFE, LISTEN, ECHO).run()
    rig.world.chat_filter = lambda speaker, channel, text, listener: text != "lost"
    for text in ("lost", "forged"):
        rig.world.stranger().say(text, 5)
    assert (rig.run().said, [said.text for said in rig.world.chat_log]) == (["forged"], ["lost", "forged"])


@pytest.mark.parametrize(
    "call",
    [
        'llRegionSay(0, "a")',
        'llPlaySound("missing", 1)',
        'llGiveInventory(llGetOwner(), "missing")',
        'llLoadURL(llGetOwner(), "", "ftp://dice.example")',
        "llTakeControls(CONTROL_BACK, TRUE, TRUE)",
        "llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_GLOW, ALL_SIDES, 1])",
        "llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_SIZE])",
        "llParticleSystem([999, 1])",
    ],
)
def test_a_wrong_call_is_a_script_error(call):
    assert Rig(SECOND_LIFE, call + ";").run().faults == ["error"]


@pytest.mark.parametrize(("profile", "bits"), [(SECOND_LIFE, 8), (OPENSIM, 8 + 32768)])
def test_a_prim_keeps_its_look_and_reports_the_change(profile, bits):
    entry = """llParticleSystem([PSYS_SRC_MAX_AGE, 2.0]);
        llSetLinkPrimitiveParamsFast(LINK_THIS,
            [PRIM_SIZE, <1, 2, 3>, PRIM_GLOW, 2, 0.5, PRIM_POS_LOCAL, <0, 0, 1>]);"""
    rig = Rig(profile, entry, "changed(integer bits) { llOwnerSay((string)bits); }").run()
    assert rig.prim.params == {"PRIM_SIZE": (1, 2, 3), "PRIM_GLOW": {2: 0.5}, "PRIM_POS_LOCAL": (0, 0, 1)}
    assert (rig.prim.particles, rig.said) == ({"PSYS_SRC_MAX_AGE": 2}, [str(bits)])


@pytest.mark.parametrize(("profile", "name"), [(SECOND_LIFE, "Zo??"), (OPENSIM, "Zoë")])
def test_second_life_keeps_only_ascii_in_an_objects_name(profile, name):
    assert Rig(profile, 'llSetObjectName("Zoë"); llSay(0, "hi");').run().ann.chat[0].speaker == name
