"""Carries chat to the avatars and scripts that can hear it."""

import math
from typing import NamedTuple

from .clock import FRAME
from .throttles import Window

SAY_METRES = 20


class Listen(NamedTuple):
    channel: int
    name: str
    key: str
    text: str


class Said(NamedTuple):
    time: float
    speaker: object
    channel: int
    text: str


def _in_range(source, listener, metres):
    return listener.region == source.region and math.dist(listener.position, source.position) <= metres


class Chat:
    def __init__(self, world):
        self.world = world
        self._throttle = Window(199, 10)

    def admits(self, script, channel, destination):
        if channel or self._throttle.admit((script.prim.owner.key, destination), self.world.now):
            return True
        script.fault("throttled", "200 lines in 10 s on channel 0")
        return False

    def avatars_near(self, source, metres):
        return [avatar for avatar in self.world.avatars.values() if _in_range(source, avatar, metres)]

    def say(self, speaker, channel, text, metres, source=None):
        """`source` is where the words sound, if not at the speaker."""
        source = source or speaker
        if channel == 0:
            for avatar in self.avatars_near(source, metres):
                avatar.hear(speaker.name, text, "say")
        prims = [prim for prim in self.world.prims.values() if _in_range(source, prim, metres)]
        self._send(speaker, channel, text, prims)

    def region_say(self, speaker, channel, text):
        if self.world.keep_logs:
            self.world.chat_log.append(Said(self.world.now, speaker, channel, text))
        self._send(
            speaker, channel, text, [prim for prim in self.world.prims.values() if prim.region == speaker.region]
        )

    def say_to(self, speaker, key, channel, text):
        if avatar := speaker.find_avatar(key):
            if channel:
                self._send(speaker, channel, text, list(avatar.worn))
            else:
                avatar.hear(speaker.name, text, "direct")
        elif prim := speaker.find(key):
            self._send(speaker, channel, text, [prim])

    def _send(self, speaker, channel, text, prims):
        self.world.after(FRAME, self._deliver, speaker, speaker.name, channel, text, prims)

    def _deliver(self, speaker, name, channel, text, prims):
        passes = None if speaker.key in self.world.avatars else self.world.chat_filter
        for prim in prims:
            if prim is speaker or not prim.exists or not prim.script:
                continue
            for wanted_channel, wanted_name, wanted_key, wanted_text in prim.script.listens.values():
                if (
                    wanted_channel == channel
                    and wanted_name in ("", name)
                    and wanted_key in ("", speaker.key)
                    and wanted_text in ("", text)
                ):
                    if not passes or passes(speaker, channel, text, prim):
                        prim.script.post("listen", channel, name, speaker.key, text)
                    break
