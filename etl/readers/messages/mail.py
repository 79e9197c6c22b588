"""Mail: a document for each message, with its sender, date and subject."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import MIMEPart
from email.utils import getaddresses
from itertools import chain, pairwise

from ....errors import BlackgramError
from .. import limits
from ..documents import html
from ..documents.layout import LINE, Element, running_text
from ..streams import (
    HEAD_BYTES,
    PIECE_CHARS,
    UNREADABLE,
    InputFile,
    Row,
    codec_for,
    whole_characters,
)
from .replies import own_words

# With its time of day, since some programs do not escape a sentence that starts with From.
SEPARATOR = re.compile(rb"From \S+ .{0,200}\d:\d\d.{0,20} \d{4}|From \s*$")
_NOT_THE_SENDERS = re.compile(
    r"gmail-(quote|attr|signature)|yahoo-quoted|moz-(cite-prefix|signature|forward-container)"
    r"|(applemail)?signature"
)
# Unlike that of a forward, in any language, its heading has no lines for the subject and the date.
_GMAILS_REPLY = "self::*[contains(@class, 'gmail_quote')][blockquote][count(*[1]/br) < 3]"


def read_eml(file: InputFile) -> list[Row]:
    file = _narrow(file)
    return [_row(file.head(limits.RECORD_CHARS + 1), file, file.name)]


def read_mbox(file: InputFile) -> list[Row]:
    numbered = enumerate(_messages(file := _narrow(file)), 1)
    if rows := [_row(content, file, f"Message {n:,} of {file.name}") for n, content in numbered]:
        return rows
    raise file.empty()


def _narrow(file: InputFile) -> InputFile:
    """Mail is parsed as bytes, so a file that an editor saved as UTF-16 becomes UTF-8 first."""
    if file.encoding and b"\0" in "a".encode(file.encoding):
        return replace(file, content=file.text(limits.RECORD_CHARS).encode(), encoding=None)
    if file.path.is_file():  # a pipe can be read only once
        file.check_for_nuls(file.head(HEAD_BYTES))
    return file


def _messages(file: InputFile) -> Iterator[bytes]:
    """The `mailbox` module cannot read a compressed file, as lists' archives are."""
    message = bytearray()
    with file.open() as stream:
        lines = io.TextIOWrapper(stream, "latin-1")  # keeps every byte, and knows every line end
        while len(message) <= limits.RECORD_CHARS and (piece := lines.readline(PIECE_CHARS)):
            line = piece.encode("latin-1")
            if not SEPARATOR.match(line.removeprefix(b"\xef\xbb\xbf").replace(b"\xc2\xa0", b" ")):
                message += line[1:] if line.startswith(b">From ") else line
            elif message.strip():
                yield bytes(message)
                message.clear()
    if message.strip():
        yield bytes(message)


def _row(content: bytes, file: InputFile, place: str) -> Row:
    if len(content) > limits.RECORD_CHARS:
        raise limits.exceeded(place, limits.RECORD_CHARS, "bytes", "Remove its attachments.")
    try:
        content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
        message = message_from_bytes(content, policy=policy.default)
        row = {"sender": _sender(message), "date": message["date"], "subject": message["subject"]}
        signer = " ".join(chain(*_people(message, "from")))
        text = "\n\n".join(_text(body, file, place) for body in _bodies(message))
    except (RecursionError, IndexError, AttributeError, ValueError, OverflowError):  # bad headers
        message = None
    except BlackgramError as error:
        return {UNREADABLE: str(error)}
    if not message:
        cause = f"{place} is not readable mail: its headers are missing or damaged."
        return {UNREADABLE: f"{cause}\nExport it again from the mail program."}
    is_sealed = re.fullmatch(r"multipart/encrypted|.*pkcs7-mime", message.get_content_type())
    if is_sealed or text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        return {UNREADABLE: f"{place} is encrypted.\nSave it decrypted, or remove it."}
    is_reply = "in-reply-to" in message or re.match(r"(\[.*\] )?\w{1,4} ?:", row["subject"] or "")
    row["text"] = own_words(text, signer, bool(is_reply))
    return {key: whole_characters(str(value)) if value else None for key, value in row.items()}


def _sender(message: MIMEPart) -> str:
    """The address, which varies less than the name. A list may have put its own in that place."""
    name, address = next(iter(_people(message, "from")), ("", ""))
    lists = {one for _, one in _people(message, "list-post", "x-beenthere")}
    if not (address in lists or " via " in name):
        written = dict(message.raw_items()).get("From", "")  # as in `Lee, Ann <ann@a.org>`
        address = next(iter(re.findall(r"<([^<>\s]+@[^<>\s]+)>", written.lower())), address)
        return address if "@" in address else str(message["from"] or "").strip('"')
    writer = name.partition(" via ")[0].strip("'\" (")
    found = _people(message, "x-original-sender", "x-original-from", "x-mailfrom")
    replies = _people(message, "reply-to")
    named = [*replies, *_people(message, "cc")]
    found += [one for one in named if one[0] and name.lstrip("'").startswith(one[0])]
    found += [one for one in replies if not one[0]]
    others = (one for _, one in found if "@" in one and one not in (address, *lists))
    return next(others, writer or address)


def _people(message: MIMEPart, *headers: str) -> list[tuple[str, str]]:
    """Names and addresses. Lists' archives spell the @ as `at`."""
    given = (
        one.replace("mailto:", "") for key, one in message.raw_items() if key.lower() in headers
    )
    found = getaddresses([re.sub(r"^(\S+) at (\S+\.[^<]*$)", r"\1@\2", one) for one in given])
    decoded = policy.default.header_fetch_parse
    return [(str(decoded("name", name)), address.lower()) for name, address in found]


def _bodies(part: MIMEPart) -> list[MIMEPart]:
    """Plain text if there is any. Apple Mail goes on in another part after each picture."""
    if part.get_content_type() not in ("multipart/mixed", "multipart/alternative"):
        return [body] if (body := part.get_body(("plain", "html"))) is not None else []
    inner = [_bodies(one) for one in part.iter_parts()]
    if part.get_content_subtype() == "alternative":
        plain = (one for one in inner if one and one[0].get_content_subtype() == "plain")
        return next(plain, None) or next(filter(None, inner), [])
    # A text straight after a text is a list's footer.
    first, *later = [one for before, one in pairwise([[], *inner]) if one and not before] or [[]]
    return first + [body for one in later for body in one if not body.get_filename()]


def _text(body: MIMEPart, file: InputFile, place: str) -> str:
    packing = str(body.get("content-transfer-encoding", "")).strip().lower()
    if is_packed := packing in ("base64", "quoted-printable"):
        body.replace_header("content-transfer-encoding", packing)  # a stray space would hide it
    content = body.get_payload(decode=True)
    assert isinstance(content, bytes)
    declared = codec_for(label := body.get_content_charset("utf-8")) or label
    if file.content is not None and not is_packed:
        declared = "utf-8"  # as `_narrow` made it, whatever its label
    # --encoding comes last, since the messages of one mailbox differ.
    for encoding in filter(None, (declared, "utf-8", file.encoding)):
        try:
            text = re.sub("\r\n?", "\n", content.decode(encoding))
            break
        except (UnicodeError, LookupError):
            continue
    else:
        name = "UTF-8" if declared == "utf-8" else declared[:40]
        raise BlackgramError(f"{place} is not {name} text.\n{file.encoding_cure}")
    if body.get_content_subtype() == "html":
        return _as_plain_text(html.parse(text, place))
    if str(body.get_param("format")).lower() == "flowed":  # a space at the end joins two lines
        space = "" if str(body.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?m)^(?!>|-- +$)(.*) \n(?!>|-- +$)", rf"\1{space}", text)
    return text


def _as_plain_text(page: Element) -> str:
    """A quotation becomes a line with >. Gmail also indents with one that has no border."""
    for quote in page.xpath(
        "//blockquote[not(contains(translate(@style, ' ', ''), 'border:none'))]"
    ):
        quote.clear(keep_tail=True)
        quote.text = ">"
    # Mail programs make each line a <div>.
    return running_text(page, html.MARKS | {"div": LINE}, _is_left_out) or ""


def _is_left_out(element: Element) -> bool:
    """Gmail's box around a quotation also holds the answers that were typed into it."""
    is_named = any(map(_NOT_THE_SENDERS.fullmatch, html.labels(element)))
    return (is_named and not element.xpath(_GMAILS_REPLY)) or html.is_apparatus(element)
