"""The ll functions that speak, listen and ask."""

from ..chat import SAY_METRES, Listen
from ..lsl.constants import CONSTANTS
from ..lsl.errors import Halt
from ..lsl.values import NULL_KEY, Key, is_uuid
from ..unicode import as_shown
from ..viewer import TEXT_BOX, Dialog, Link, Sound
from .surroundings import Sleep

_RESERVED_LABELS = ("Client_Side_Mute", "Client_Side_Ignore")


def _chat_text(script, text):
    return script.fit(text, script.profile.chat_bytes, "chat")


def _dialog_problem(text, buttons):
    if not 1 <= len(text.encode()) <= 511:
        return f"the message must have 1 to 511 bytes, not {len(text.encode())}"
    if len(buttons) > 12:
        return f"{len(buttons)} buttons are more than 12"
    for label in buttons:
        if type(label) is not str or not 1 <= len(as_shown(label).encode()) <= 24:
            return f"a label must be a string of 1 to 24 bytes, not {label!r}"
        if label in _RESERVED_LABELS:
            return f"the label {label} is the viewer's own"
    return None


def _ask(script, function, key, text, buttons, channel):
    text = as_shown(text)
    if problem := _dialog_problem(text, buttons):
        script.fault("error", f"{function}: {problem}")
    elif avatar := script.prim.find_avatar(key):
        labels = [script.fit(label, script.profile.label_bytes, "a label") for label in buttons]
        avatar.show_dialog(Dialog(script.world.now, script.prim, text, labels or ["OK"], channel))
    return script.profile.sleeps[function]


def _play(script, sound, volume, audience):
    if not is_uuid(sound) and script.prim.inventory_kinds().get(sound) != CONSTANTS["INVENTORY_SOUND"]:
        script.fault("error", f"Could not find sound {sound!r}")
        return
    for avatar in audience:
        avatar.sounds.append(Sound(script.world.now, sound, volume))


def llListen(script, channel: int, name: str, key: Key, text: str) -> int:
    listen = Listen(channel, name, "" if key == NULL_KEY else key, text)
    for handle, existing in script.listens.items():
        if existing == listen:
            return handle
    if len(script.listens) >= script.profile.listens:
        if script.profile.extra_listen_halts:
            raise Halt("Too Many Listens")
        script.fault("dropped", "too many listens")
        return -1
    script.last_handle += 1
    script.listens[script.last_handle] = listen
    return script.last_handle


def llListenRemove(script, handle: int) -> None:
    script.listens.pop(handle, None)


def llOwnerSay(script, text: str) -> None:
    text = _chat_text(script, text)
    if owner := script.prim.find_avatar(script.prim.owner.key):
        owner.hear(script.prim.name, text, "owner")


def llSay(script, channel: int, text: str) -> None:
    if script.world.chat.admits(script, channel, script.prim.region):
        script.world.chat.say(script.prim, channel, _chat_text(script, text), SAY_METRES)


def llRegionSay(script, channel: int, text: str) -> None:
    if channel:
        script.world.chat.region_say(script.prim, channel, _chat_text(script, text))
    else:
        script.fault("error", "llRegionSay cannot use channel 0")


def llRegionSayTo(script, key: Key, channel: int, text: str) -> None:
    if script.world.chat.admits(script, channel, key):
        script.world.chat.say_to(script.prim, key, channel, _chat_text(script, text))


def llDialog(script, key: Key, text: str, buttons: tuple, channel: int) -> Sleep:
    return _ask(script, "llDialog", key, text, buttons, channel)


def llTextBox(script, key: Key, text: str, channel: int) -> Sleep:
    return _ask(script, "llTextBox", key, text, (TEXT_BOX,), channel)


def llLoadURL(script, key: Key, text: str, url: str) -> Sleep:
    if not url.startswith(("http://", "https://")) or len(url) > 255:
        script.fault("error", f"llLoadURL needs an http(s) address of at most 255 characters, not {url!r}")
    elif avatar := script.prim.find_avatar(key):
        avatar.links.append(Link(script.world.now, script.fit(text, 254, "a link's text"), url))
    return script.profile.sleeps["llLoadURL"]


def llPlaySound(script, sound: str, volume: float) -> None:
    prim = script.prim
    _play(script, sound, volume, [prim.owner] if prim.is_hud else script.world.chat.avatars_near(prim, SAY_METRES))


def llTriggerSound(script, sound: str, volume: float) -> None:
    _play(script, sound, volume, script.world.chat.avatars_near(script.prim, SAY_METRES))
