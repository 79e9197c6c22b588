"""The JSON exports of Telegram, Discord, Messenger and Instagram: what each person typed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ...text.normal_forms import composed
from ..columns import Request, key_of
from ..streams import InputFile
from . import slack

Record = dict[str, Any]
NOT_TYPED = "Chat lines left out as notices, forwards, media or deleted messages"

_META_TYPED = (None, "Generic", "Share", "text", "link", "media")
# Meta files these under the sender's name, like a message. A name is added before the second kind.
_META_NOTICE = re.compile(
    r"Liked a message|Reacted .{1,12} to your message|You are now connected on Messenger\.?"
    r"|Say hi to your new Facebook friend, .*|The (?:video )?(?:call|chat) ended\."
    r"|You missed a (?:video )?(?:call|chat) (?:from|with) .*"
)
_META_DEED = re.compile(
    r"(?:sent (?:an attachment|a (?:photo|link|sticker|GIF|voice message|live location))"
    r"|missed your (?:video )?(?:call|chat)|called you"
    r"|unsent a message|shared a story|liked a message|reacted .{1,12} to your message"
    r"|(?:named|left|created) the group.*|(?:added|removed) .+ (?:to|from) the group"
    r"|changed the (?:group photo|(?:chat )?theme.*)|pinned a message"
    r"|(?:set|cleared) (?:the|your|his|her|their)(?: own)? (?:nickname|emoji|quick reaction).*"
    r"|(?:started|joined) (?:a|an|the) (?:video |audio )?(?:call|chat))\.?"
)


def chat_messages(export: Record, file: InputFile, request: Request) -> list[Record] | None:
    """None if the object is no such export."""
    listed = (export.get(key) for key in ("chats", "left_chats"))
    chats = [chat for one in listed if isinstance(one, dict) for chat in _objects(one.get("list"))]
    messages = _objects(export.get("messages"))
    if any("messages" in chat for chat in chats):  # a whole account, whose chats share ids
        messages = [
            message | {"id": f"{chat.get('id')}-{message.get('id')}", "chat": chat.get("name")}
            for chat in chats
            for message in _objects(chat.get("messages"))
        ]
    if any(map(_is_telegrams, messages)):
        _tell_apart(((one.get("from_id"), one.get("from")) for one in messages), request.people)
        found = [_telegram({"chat": export.get("name")} | one, request.people) for one in messages]
    elif slack.is_message(export):
        found = [slack.typed(export, file, request.people)]
    elif is_discords(export):
        chat = export["channel"].get("name")
        authors = _objects([one.get("author") for one in messages])
        _tell_apart(((one.get("id"), one.get("name")) for one in authors), request.people)
        found = [_discord(one | {"chat": chat}, request.people) for one in messages]
    elif "participants" in export and any({"sender_name", "senderName"} & {*m} for m in messages):
        title = export.get("title", export.get("threadName"))
        found = [_meta(_ungarbled(message | {"chat": title})) for message in messages]
    else:
        return None
    request.notices.tally("not-typed", NOT_TYPED, found.count(None))
    return [message for message in found if message]


def is_discords(export: Record) -> bool:
    return {"guild", "messages"} <= export.keys() and isinstance(export.get("channel"), dict)


def _objects(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _is_telegrams(message: Record) -> bool:
    return message.get("type") in ("message", "service") and bool({"from", "actor"} & {*message})


def _tell_apart(named: Iterable[tuple[Any, Any]], people: dict[str, str]) -> None:
    """The id is the person, who keeps one name. A namesake gets the id after the name."""
    taken = set(map(key_of, people.values()))
    for key, name in sorted({(str(key), str(name)) for key, name in named if key and name}):
        is_taken = key_of(name) in taken and name != "Deleted User"  # who is nobody
        people.setdefault(key, f"{name} ({key})" if is_taken else name)
        taken.add(key_of(name))


def _telegram(message: Record, people: dict[str, str]) -> Record | None:
    given = message.get("text")
    pieces = [
        one if isinstance(one, dict) else {"text": one}
        for one in (given if isinstance(given, list) else [given])
    ]
    typed = ("\n" if one.get("type") == "blockquote" else one.get("text") for one in pieces)
    text = "".join(str(one) for one in typed if one is not None).strip("\n")
    if message.get("type") != "message" or {"forwarded_from", "via_bot"} & {*message} or not text:
        return None
    key = message.get("from_id")  # all that a deleted account has
    # A channel's `author` is the signature under a post, which says more than the channel's name.
    own = {
        "author": message.get("author") or people.get(str(key)) or message.get("from") or key,
        "text": text,
    }
    return {key: value for key, value in message.items() if key != "text_entities"} | own


def _discord(message: Record, people: dict[str, str]) -> Record | None:
    author = next(iter(_objects([message.get("author")])), {})
    is_typed = key_of(str(message.get("type"))) in ("default", "reply") and message.get("content")
    if name := people.get(str(author.get("id"))):
        message = message | {"author": author | {"name": name}}
    return message if is_typed and not author.get("isBot") else None


def _meta(message: Record) -> Record | None:
    author = message.get("sender_name", message.get("senderName"))
    field = "content" if "content" in message else "text"
    text = message.get(field)
    is_other = any(map(message.get, ("is_unsent", "isUnsent"))) or "call_duration" in message
    if is_other or message.get("type") not in _META_TYPED or not isinstance(text, str):
        return None
    for doer in (f"{author} ", f"{str(author).partition(' ')[0]} ", "You "):
        if text.startswith(doer) and _META_DEED.fullmatch(text[len(doer) :].strip()[:500]):
            return None
    if not text or _META_NOTICE.fullmatch(text.strip()):
        return None
    rest = {key: value for key, value in message.items() if key != field}
    return rest | {"author": author, "content": text.removesuffix(" (edited)")}


def _ungarbled(value: Any) -> Any:
    """Meta escapes each byte of UTF-8 as if it were a character."""
    if isinstance(value, dict):
        return {key: _ungarbled(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_ungarbled(inner) for inner in value]
    if isinstance(value, str):
        with suppress(UnicodeError):
            return composed(value).encode("latin-1").decode()
    return value
