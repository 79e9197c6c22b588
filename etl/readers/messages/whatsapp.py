"""WhatsApp's exported chats, from Android and iOS in any locale: what each person typed."""

import re
from dataclasses import replace
from itertools import pairwise

from ....errors import BlackgramError
from .. import limits
from ..documents import archives
from ..streams import InputFile, Row
from .chats import NOT_TYPED

FILE_NAME = re.compile(r"whatsapp|(?:^|/)_chat\b", re.I)

_LRM = "\u200e"  # iOS puts it before whatever the app wrote itself
_MARKS = "\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"
_DATE = rf"\d{{1,4}}(?:[{_MARKS}]?[./-] ?\d{{1,4}}){{2}}"
_TIME = r"\d{1,2}(?:[:.]| ?h ?)\d\d(?:[:.]\d\d)?"
_WORDS = r"[^\d\[\]:\n]"  # such as ", ", " klo ", " p. m." or "下午"
_WHEN = rf"(?:{_DATE}{_WORDS}{{1,16}}{_TIME}|{_TIME}{_WORDS}{{1,16}}{_DATE}){_WORDS}{{0,20}}?"
_IOS, _ANDROID, _OLD_IOS = (
    re.compile(rf"^[{_MARKS} ]{{0,4}}{stamp}", re.M)
    for stamp in (rf"\[[{_MARKS}]?({_WHEN})\]\s", rf"({_WHEN})\s[-–]\s", rf"({_WHEN}): ")
)
_SENDER = re.compile(r"(.{1,80}?)[ \xa0\u202f]?(?::(?:[ \xa0]|$)|：)", re.M)
# In any language, the app's own remarks stand in angle brackets. <grin> and <3 are a person's.
_REMARK = r"<(?=[^\W\d])(?:[^<>\n=]{1,40} [^<>\n=]{1,80}|[^\x00-\x7f]{3,30})>"
_ATTACHMENT = (
    r"[^\n]{1,200}\.(?i:jpe?g|png|gif|webp|heic|mp[34]|3gp|mov|opus|ogg|aac|m4a|wav|vcf|pdf|epub"
    r"|docx?|xlsx?|pptx?|od[tsp]|txt|csv|zip|rar|apk)"
)
_NOT_TYPED = re.compile(
    rf"\A(?:{_REMARK}|{_ATTACHMENT} \([^\d()\n]{{4,30}}\))$"  # IMG.jpg (file attached)
    rf"|(?<=\s){_REMARK}\Z"
    r"|\A(?:null|POLL:\n(?s:.*)|\w{1,20}: https://maps\.google\.com/\S+|live location shared"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card) omitted"
    r"|Missed (?:group )?(?:voice|video) call|Waiting for this message"
    r"|Messages and calls are end-to-end encrypted\..*"
    r"|This message was deleted|You deleted this message"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht"
    r"|Ce message a été supprimé|Vous avez supprimé ce message"
    r"|Se eliminó este mensaje|Este mensaje fue eliminado|Eliminaste este mensaje"
    r"|(?:Ess?[at]a? m|M)ensagem (?:foi )?apagada|Você apagou esta mensagem"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio"
    r"|Dit bericht is verwijderd|(?:U|Je) hebt dit bericht verwijderd"
    r"|Данное сообщение удалено|Вы удалили данное сообщение)\.?\Z",
    re.M,
)


def stamp_of(text: str) -> re.Pattern[str] | None:
    return next((one for one in (_IOS, _ANDROID, _OLD_IOS) if one.match(text)), None)


def chat_rows(text: str, file: InputFile) -> list[Row] | None:
    """None if the text is no chat: a chat starts with a time, and senders follow many times."""
    text = text.lstrip()
    if (stamp := stamp_of(text)) is None:
        return None
    rows: list[Row] = []
    stamps = list(stamp.finditer(text))
    for line, following in pairwise([*stamps, None]):
        assert line is not None
        entry = text[line.end() : following.start() if following else None]
        if (sender := _SENDER.match(entry)) and not _is_in_quotes(sender[1]):
            typed = entry[sender.end() :].strip()
            if stamp is not _ANDROID:
                typed = _before_the_apps_words(typed, line[0].startswith(_LRM))
            rows.append(
                {
                    "sender": _plain(sender[1]).removeprefix("~").strip(),
                    "date": _plain(line[1]),
                    "chat": file.path.stem,
                    "text": _NOT_TYPED.sub("", re.sub(f"[{_MARKS}]", "", typed).strip()).strip(),
                }
            )
    is_talk = len({row["sender"] for row in rows}) > 1 and 4 * len(rows) >= len(stamps)
    if not rows or not (is_talk or 2 * len(rows) > len(stamps) or FILE_NAME.search(file.path.name)):
        return None  # a diary
    rows = [row for row in rows if row["text"]]
    file.notices.tally(
        "whatsapp-files", "Files read as WhatsApp chats, with a document for each message", 1
    )
    file.notices.tally("not-typed", NOT_TYPED, len(stamps) - len(rows))
    return rows


def read_zipped_chat(file: InputFile) -> list[Row]:
    with archives.opened(file) as archive:
        names = archive.parts.NameToInfo
        texts = [name for name in names if name.endswith(".txt") and "__MACOSX" not in name]
        named = [name for name in texts if FILE_NAME.search(name)] or texts
        content = archive.read(named[0]) if len(named) == 1 else b""
    rows = chat_rows(replace(file, content=content).text(limits.UNPACKED_BYTES), file)
    if rows is None:
        raise BlackgramError(
            f"{file.name} is not the export of one WhatsApp chat.\nUnpack it, and give the folder."
        )
    return rows


def _is_in_quotes(name: str) -> bool:
    """The colon of `Ann created group "Walks: 2024"` ends no name."""
    return len(re.findall('["“”„«»]', name)) % 2 == 1


def _before_the_apps_words(typed: str, has_media: bool) -> str:
    """A caption stays, and the name of an attached document does not."""
    caption, mark, rest = typed.partition(_LRM)
    if mark and (not caption or has_media or rest.endswith(" omitted")):
        return "" if re.search(r"\.\w{2,4}(?: •)? $", caption) else caption
    return typed


def _plain(label: str) -> str:
    return " ".join(re.sub(f"[{_MARKS}]", "", label).split())
