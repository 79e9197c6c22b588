"""Slack's export: a folder for each channel, with a JSON file for each day, beside users.json."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.sax.saxutils import unescape

from ..streams import InputFile

_TYPED = (None, "thread_broadcast", "file_share", "me_message")
_MARKUP = re.compile(r"<([@#!]|(?=\w+:))([^<>|]*)(?:\|([^<>]*))?>")


def is_export(folder: Path) -> bool:
    return all((folder / name).is_file() for name in ("users.json", "channels.json"))


def is_message(record: dict[str, Any]) -> bool:
    """Its `ts` is a time in seconds and a serial number, written as text."""
    stamp = record.get("ts")
    is_stamped = isinstance(stamp, str) and re.fullmatch(r"\d{10}\.\d+", stamp)
    return bool(is_stamped and "type" in record and record.keys() & {"user", "subtype", "bot_id"})


def typed(message: dict[str, Any], file: InputFile, names: dict[str, str]) -> dict[str, Any] | None:
    """None for a notice or a bot's words. `names` keeps the users' handles between files."""
    user, text, channel = str(message.get("user")), message.get("text"), file.path.absolute().parent
    is_bot = message.get("bot_id") or user == "USLACKBOT"
    if message.get("subtype") not in _TYPED or is_bot or not text:
        return None
    if user not in names:
        with suppress(OSError, ValueError, LookupError, TypeError):  # a day's file may come alone
            users = json.loads((channel.parent / "users.json").read_bytes())
            names.update({one["id"]: one["name"] for one in users})

    def shown(found: re.Match[str]) -> str:
        return found[1].replace("!", "@") + (found[3] or names.get(found[2], found[2])).lstrip("@")

    text = unescape(_MARKUP.sub(shown, str(text)))  # only the three that Slack escapes
    author = names.setdefault(user, user)
    own = {"id": f"{channel.name}-{message['ts']}", "author": author, "chat": channel.name}
    return {key: one for key, one in message.items() if key != "blocks"} | own | {"text": text}
