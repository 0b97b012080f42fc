"""The ll functions for time, the web, the prim's contents, and who and what is around."""

from ..lsl.constants import CONSTANTS
from ..lsl.errors import Reset
from ..lsl.values import NULL_KEY, ZERO_VECTOR, Key, Vector, single
from ..unicode import as_sent

LINKSET_DATA_BYTES = 128 * 1024
_COPY_AND_TRANSFER = CONSTANTS["PERM_COPY"] | CONSTANTS["PERM_TRANSFER"]
_TAKE_CONTROLS = CONSTANTS["PERMISSION_TAKE_CONTROLS"]


class Sleep(float):
    pass


def _toucher(script, index):
    return script.touches[index] if 0 <= index < len(script.touches) else None


def llSleep(script, seconds: float) -> Sleep:
    return seconds


def llSetTimerEvent(script, seconds: float) -> None:
    script.set_timer(seconds, seconds)


def llGetUnixTime(script) -> int:
    return int(script.world.now + script.world.clock_error)


def llGetAndResetTime(script) -> float:
    elapsed = script.world.now - script.stopwatch_start
    script.stopwatch_start = script.world.now
    return single(elapsed)


def llFrand(script, limit: float) -> float:
    return limit * script.world.random.getrandbits(24) / 2**24


def llGenerateKey(script) -> Key:
    return script.world.new_key()


def llHTTPRequest(script, url: str, options: tuple, body: str) -> Key:
    return script.world.web.request(script.prim, as_sent(url), options, as_sent(body))


def llResetScript(script) -> None:
    raise Reset


def llGetUsedMemory(script) -> int:
    return script.measure_memory()


def llGetScriptName(script) -> str:
    return script.prim.item.script_name


def llGetOwner(script) -> Key:
    return script.prim.owner.key


def llGetKey(script) -> Key:
    return script.prim.key


def llGetAttached(script) -> int:
    return script.prim.point


def llGetRegionName(script) -> str:
    return script.prim.region


def llGetRegionCorner(script) -> Vector:
    return script.world.corner(script.prim.region)


def llGetRootPosition(script) -> Vector:
    return script.prim.position


def llKey2Name(script, key: Key) -> str:
    found = script.prim.find(key)
    return found.name if found else ""


def llGetDisplayName(script, key: Key) -> str:
    avatar = script.prim.find_avatar(key)
    return avatar.display_name if avatar else ""


def llSameGroup(script, key: Key) -> int:
    """Having no group counts as a group of its own."""
    found = script.prim.find(key)
    return int(found is not None and found.group == script.prim.group)


def llGetObjectDetails(script, key: Key, wanted: tuple) -> tuple:
    if wanted != (CONSTANTS["OBJECT_GROUP"],):
        raise NotImplementedError(f"the region knows only OBJECT_GROUP, not {wanted}")
    found = script.prim.find(key)
    if not found:
        return ()
    return (NULL_KEY if script.prim.find_avatar(key) else Key(found.group or NULL_KEY),)


def llDetectedKey(script, index: int) -> Key:
    touch = _toucher(script, index)
    return touch.key if touch else NULL_KEY


def llDetectedLinkNumber(script, index: int) -> int:
    """An object of one prim is link 0."""
    return 0


def llDetectedTouchFace(script, index: int) -> int:
    touch = _toucher(script, index)
    return touch.face if touch else 0


def llDetectedTouchST(script, index: int) -> Vector:
    touch = _toucher(script, index)
    return touch.spot if touch else ZERO_VECTOR


def llRequestPermissions(script, key: Key, wanted: int) -> None:
    """A wearer grants controls without being asked. Anyone else is asked, and here never answers."""
    if wanted & ~_TAKE_CONTROLS:
        raise NotImplementedError(f"the region knows only PERMISSION_TAKE_CONTROLS, not {wanted}")
    if script.prim.point and key == script.prim.owner.key:
        script.permissions = wanted
        script.post("run_time_permissions", wanted)


def llTakeControls(script, controls: int, accept: int, pass_on: int) -> None:
    if script.permissions & _TAKE_CONTROLS:
        script.holds_controls = bool(controls and accept)
    else:
        script.fault("error", "llTakeControls without PERMISSION_TAKE_CONTROLS")


def llLinksetDataRead(script, name: str) -> str:
    return script.prim.linkset_data.get(name, "")


def llLinksetDataWrite(script, name: str, value: str) -> int:
    """Return a LINKSETDATA_ code."""
    ok, full, no_name, not_found, unchanged = 0, 1, 2, 4, 5
    data = script.prim.linkset_data
    if not name:
        return no_name
    if not value:
        return ok if data.pop(name, None) else not_found
    if data.get(name) == value:
        return unchanged
    if sum(len(as_sent(key + text).encode()) for key, text in {**data, name: value}.items()) > LINKSET_DATA_BYTES:
        script.fault("cut", "the linkset data is full")
        return full
    data[name] = value
    return ok


def llGetInventoryName(script, kind: int, index: int) -> str:
    kinds = script.prim.inventory_kinds()
    names = sorted(name for name in kinds if kind in (kinds[name], CONSTANTS["INVENTORY_ALL"]))
    return names[index] if 0 <= index < len(names) else ""


def llGetInventoryType(script, name: str) -> int:
    return script.prim.inventory_kinds().get(name, CONSTANTS["INVENTORY_NONE"])


def llGetInventoryPermMask(script, name: str, mask: int) -> int:
    item = script.prim.item if name == script.prim.item.script_name else script.prim.content(name)
    if not item:
        script.fault("error", f"llGetInventoryPermMask: no item named {name!r}")
        return 0
    if mask in (CONSTANTS["MASK_GROUP"], CONSTANTS["MASK_EVERYONE"]):
        return 0
    restricted = not item.next_owner_can_modify and (mask == CONSTANTS["MASK_NEXT"] or item.was_given)
    return _COPY_AND_TRANSFER if restricted else CONSTANTS["PERM_ALL"]


def llGiveInventory(script, key: Key, name: str) -> Sleep:
    prim, world = script.prim, script.world
    item = prim.content(name)
    if not item:
        script.fault("error", f"llGiveInventory: no item named {name!r}")
    elif not world.gift_throttle.admit((prim.owner.key, prim.region), world.now):
        script.fault("throttled", "over 2500 gifts in 30 minutes")
    elif key in world.avatars:
        prim.owner.give(item, world.avatars[key])
    return script.profile.sleeps["llGiveInventory"]
