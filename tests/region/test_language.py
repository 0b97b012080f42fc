import pytest

from tests.region import OPENSIM, SECOND_LIFE, CompileError, Item, World, compile_script, coverage_of
from tests.region.lint import lint, report
from tests.region.rig import Rig, both_platforms, repeat, script


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (script("llExplode();"), "line 3: unknown function llExplode"),
        (script("integer a = PRIM_MAGIC;"), "unknown variable or constant PRIM_MAGIC"),
        (script(events="money(key a, integer b) {}"), "unknown event money"),
        (script(events="attach(string a) {}"), r"attach takes \(key\)"),
        (script(events="timer() {} timer() {}"), "handled twice"),
        (script("integer a = 1.5;"), "float as integer"),
        (script('string a = "n" + 1;'), r"string \+ integer"),
        (script('string a = "n" + llGetKey();'), r"string \+ key"),
        (script('if ("a" && 1) ;'), "string && integer"),
        (script("list a = [[1]];"), "neither a list"),
        (script("llOwnerSay();"), "takes 1 arguments"),
        (script("integer a; integer a;"), "already declared"),
        (script("a = 1; integer a;"), "unknown variable"),
        (script("integer key;"), "reserved name"),
        (script("TRUE = 2;"), "TRUE"),
        (script("if (1) integer a;"), "needs braces"),
        (script("{ @a; } { @a; }"), "used twice"),
        (script("jump a; { @a; }"), "unknown label"),
        (script("state other;"), "unknown state"),
        (script("string a = (string)(integer)1.5;"), "syntax error"),
        (script(above="integer a = 1 + 1;"), "plain value"),
        (script(above="integer f() { if (1) return 1; }"), "not all code paths"),
        (script(above="f() { state default; }"), "cannot change state"),
        (script(above="//" + "x" * 65536), "65,536"),
    ],
    ids=lambda value: value[-40:],
)
def test_what_second_life_would_not_compile_is_refused(source, message):
    with pytest.raises(CompileError, match=message):
        compile_script(source, SECOND_LIFE)


def test_lint_passes_a_sound_script_and_fails_a_repeated_label(capsys):
    assert lint(script('llOwnerSay("🎲");')) == []
    assert report({"hud": script("{ @a; } { @a; }")}) == 1
    assert "hud: line 3: the label a is used twice" in capsys.readouterr().out


@pytest.mark.parametrize("loop", ["while (TRUE) ;", "do ; while (TRUE);", "@again; jump again;"])
def test_an_endless_event_halts_the_script_and_names_the_line(loop):
    [fault] = Rig(SECOND_LIFE, loop).run().world.faults
    assert (fault.kind, fault.detail) == ("halt", "Too many steps in one event at line 3")


def test_endless_recursion_halts_the_script():
    assert Rig(SECOND_LIFE, "f();", above="f() { f(); }").run().prim.script.halted == "Stack-Heap Collision"


def test_a_halted_script_does_nothing_until_it_is_reset():
    rig = Rig(SECOND_LIFE, events='touch_start(integer n) { llOwnerSay("in"); n %= 0; }')
    for action in (lambda: None, lambda: None, rig.prim.reset):
        action()
        rig.ann.touch(rig.prim)
        rig.run()
    assert rig.said == ["in", "in"]


def test_a_jump_may_pass_over_a_declaration():
    assert Rig(SECOND_LIFE, "jump on; integer a = 5; @on; llOwnerSay((string)a);").run().said == ["0"]


@pytest.mark.parametrize(
    ("profile", "said", "faults"), [(SECOND_LIFE, ["3", "🎲b"], []), (OPENSIM, ["4", ""], ["cut"])]
)
def test_opensim_counts_an_emoji_twice_and_drops_half_of_one(profile, said, faults):
    entry = """string s = "a🎲b";
        llOwnerSay((string)llStringLength(s));
        llOwnerSay(llGetSubString(s, 1, 1) + "b");"""
    rig = Rig(profile, entry).run()
    assert (rig.said, rig.faults) == (said, faults)


def test_half_an_emoji_is_sent_as_a_replacement_character():
    assert Rig(OPENSIM, 'llOwnerSay(llEscapeURL(llGetSubString("🎲", 0, 0)));').run().said == ["%EF%BF%BD"]


@both_platforms
def test_a_list_search_tells_a_key_from_a_string(profile):
    assert Rig(profile, 'llOwnerSay((string)llListFindList([(key)"a", "a"], ["a"]));').run().said == ["1"]


@pytest.mark.parametrize(("profile", "halted"), [(SECOND_LIFE, "Stack-Heap Collision"), (OPENSIM, None)])
def test_only_second_life_halts_past_64_kb(profile, halted):
    rig = Rig(profile, 'string s = "x";' + repeat(15, "s += s;")).run()
    assert rig.prim.script.halted == halted
    assert rig.prim.script.peak_memory > 65536


def test_a_string_in_two_variables_counts_once_and_a_copy_counts_again():
    say = "llOwnerSay((string)llGetUsedMemory());"
    entry = f'string a = "x"; string b; {repeat(10, "a += a;")} {say} b = a; {say} b = a + "y"; {say}'
    alone, shared, copied = map(int, Rig(SECOND_LIFE, entry).run().said)
    assert alone > 3400 + 2048
    assert shared <= alone
    assert copied >= alone + 2048


def test_the_peak_includes_the_locals_of_every_caller():
    above = f'string big() {{ string s = "x"; {repeat(11, "s += s;")} return s; }}'
    one = Rig(SECOND_LIFE, "big(); big();", above=above).run().prim.script.peak_memory
    two = Rig(SECOND_LIFE, "string kept = big(); big();", above=above).run().prim.script.peak_memory
    assert two >= one + 4096


def test_coverage_adds_up_over_worlds_and_over_sources_that_differ_only_in_values():
    def source(value):
        return script('\nif (a)\nllOwnerSay("yes");\nelse\nllOwnerSay("no");\n', above=f"integer a = {value};")

    def run(value, profile):
        world = World(profile)
        world.avatar("Ann Smith").wear(Item("HUD", source(value)))
        world.run(1)
        return coverage_of(source(7))

    assert run(1, SECOND_LIFE).missed == {7: 'llOwnerSay("no");'}
    assert run(0, OPENSIM).fraction == 1
