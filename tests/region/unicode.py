"""Text as the platforms count and cut it."""

import re

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_HALF_EMOJI = re.compile("[\ud800-\udbff].?|[\udc00-\udfff]", re.DOTALL)


def _halves(found):
    offset = ord(found[0]) - 0x10000
    return chr(0xD800 + (offset >> 10)) + chr(0xDC00 + (offset & 0x3FF))


def to_units(text):
    """Give each UTF-16 unit an index of its own."""
    return text if text.isascii() else _ASTRAL.sub(_halves, text)


def from_units(text, lone_halves="surrogatepass"):
    return text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", lone_halves)


def as_sent(text):
    """In a hash, a URL or a body, half an emoji becomes U+FFFD."""
    return from_units(text, "replace")


def as_shown(text):
    """Chat and floating text drop half an emoji, and a first half takes the next character with it."""
    return text if text.isascii() else _HALF_EMOJI.sub("", from_units(text))


def cut(text, limit):
    """Keep the whole characters that fit in `limit` bytes."""
    return text.encode()[:limit].decode(errors="ignore")
