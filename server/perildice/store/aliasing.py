"""Takes one person out of a JSON document, and leaves an alias wherever their id was."""

import re
from typing import Any

import msgspec

from perildice.store.matches import ERASED

# What screens, the wire, JSON or LIKE would write in some other way.
_REWRITTEN = re.compile(r"""[\[\]<>.:/@%|"\\]""")
_KEYWORD = re.compile("[a-z0-9_-]+")  # a game, a move or an id, whatever anybody is called
_WHOLE_WORD_BELOW = 8
_SHOWN_BYTES = 30  # screens cut a name somewhere after this


class Aliaser:
    """`names` grows with every name that is found beside the id, such as a former name or a character's."""

    def __init__(self, player: str, alias: str, names: set[str]) -> None:
        self.player, self.alias, self.names = player, alias, names
        self._id = re.compile(re.escape(player), re.IGNORECASE)

    def document(self, text: str) -> str:
        self._drop_names(value := msgspec.json.decode(text))
        return self._id.sub(self.alias, msgspec.json.encode(value).decode())

    def reply(self, text: str) -> str:
        """A reply in JSON, which may also have names in its sentences."""
        return msgspec.json.encode(self._unnamed(msgspec.json.decode(self.document(text)))).decode()

    def sentence(self, text: str) -> str:
        for name in sorted((self.names | self.fragments()) - {"", ERASED.name}, key=len, reverse=True):
            end = r"(?!\w)" if len(name) < _WHOLE_WORD_BELOW else ""  # a longer one may have been cut in mid-word
            text = re.sub(rf"(?<!\w){re.escape(name)}{end}", ERASED.name, text)
        return self._id.sub(self.alias, text)

    def fragments(self) -> set[str]:
        """For each name, a part that survives however it is shown."""
        starts = [name.encode()[:_SHOWN_BYTES].decode(errors="ignore") for name in self.names - {ERASED.name}]
        return {max(_REWRITTEN.split(start), key=len).strip() for start in starts} - {""}

    def _drop_names(self, value: Any) -> None:
        if isinstance(value, dict):
            if value.get("id") == self.player and "name" in value:
                self.names.add(value["name"])
                value["name"] = ERASED.name
            if isinstance(people := value.get("people"), dict) and self.player in people:
                self.names.add(people[self.player][0])
                people[self.player] = ERASED
            for key, entry in value.items():
                if key.strip().lower() == self.player:
                    self._unname_sheets(entry)
        for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            if isinstance(part, (dict, list)):
                self._drop_names(part)

    def _unname_sheets(self, theirs: Any) -> None:
        if not isinstance(theirs, dict):
            return
        if isinstance(theirs.get("name"), str):
            self.names.add(theirs["name"])
            theirs["name"] = ""
        for part in theirs.values():
            self._unname_sheets(part)

    def _unnamed(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self._unnamed(entry, name) for name, entry in value.items()}
        if isinstance(value, list):
            return [self._unnamed(each, key) for each in value]
        if isinstance(value, str) and (key.endswith("name") or not _KEYWORD.fullmatch(value)):
            return self.sentence(value)
        return value
