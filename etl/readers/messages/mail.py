"""Mail: a document for each message, with its sender, date and subject."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import MIMEPart
from email.utils import parseaddr

from ....errors import BlackgramError
from ....notices import Notice
from .. import limits
from ..documents import webpages
from ..documents.layout import LINE, Element, running_text
from ..streams import HEAD_BYTES, PIECE_CHARS, InputFile, whole_characters
from .replies import own_words

# With its time of day, since some programs do not escape a sentence that starts with From.
_SEPARATOR = re.compile(rb"From \S+ .{0,200}\d:\d\d.{0,20} \d{4}|From \s*$")
_NOT_THE_SENDERS = re.compile(
    r"gmail-(quote|attr|signature)|yahoo-quoted|moz-(cite-prefix|signature|forward-container)"
    r"|(applemail)?signature"
)


class UnreadableMessageError(BlackgramError):
    """Among other messages, it is only left out."""


def left_out(errors: list[UnreadableMessageError]) -> Notice:
    return Notice(
        "unreadable-messages",
        f"Messages left out as unreadable: {len(errors):,}. The first: {errors[0]}",
        count=len(errors),
    )


def read_eml(file: InputFile) -> list[dict[str, str | None]]:
    file = _narrow(file)
    return [_row(file.head(limits.RECORD_CHARS + 1), file, file.name)]


def read_mbox(file: InputFile) -> list[dict[str, str | None]]:
    file, rows, errors = _narrow(file), list[dict[str, str | None]](), []
    for number, content in enumerate(_messages(file), 1):
        try:
            rows.append(_row(content, file, f"Message {number:,} of {file.name}"))
        except UnreadableMessageError as error:
            rows.append({})  # so that the later ones keep their numbers
            errors.append(UnreadableMessageError(str(error)))  # without the frames that hold it
    if not any(rows):
        raise errors[0] if errors else file.empty()
    if errors:
        file.notices.append(left_out(errors))
    return rows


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
            if not _SEPARATOR.match(line.removeprefix(b"\xef\xbb\xbf")):
                message += line[1:] if line.startswith(b">From ") else line
            elif message.strip():
                yield bytes(message)
                message.clear()
    if message.strip():
        yield bytes(message)


def _row(content: bytes, file: InputFile, place: str) -> dict[str, str | None]:
    if len(content) > limits.RECORD_CHARS:
        raise limits.exceeded(place, limits.RECORD_CHARS, "bytes", "Remove its attachments.")
    try:
        content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
        message = message_from_bytes(content, policy=policy.default)
        body = message.get_body(("plain", "html"))
        row = {"sender": _sender(message), "date": message["date"], "subject": message["subject"]}
    except (RecursionError, IndexError, AttributeError, ValueError, OverflowError):  # bad headers
        message = None
    if not message:
        raise UnreadableMessageError(
            f"{place} is not readable mail: its headers are missing or damaged.\n"
            "Export it again from the mail program."
        )
    text = _text(body, file, place) if body is not None else ""
    is_sealed = re.fullmatch(r"multipart/encrypted|.*pkcs7-mime", message.get_content_type())
    if is_sealed or text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        raise UnreadableMessageError(f"{place} is encrypted.\nSave it decrypted, or remove it.")
    row["text"] = own_words(text)
    return {key: whole_characters(str(value)) if value else None for key, value in row.items()}


def _sender(message: MIMEPart) -> str:
    """The address, which varies less than the name. Lists' archives spell its @ as `at`."""
    given = next((value for key, value in message.raw_items() if key.lower() == "from"), "")
    address = parseaddr(re.sub(r"^(\S+) at (\S+\.)", r"\1@\2", given))[1]
    return address.lower() if "@" in address else str(message["from"] or "").strip('"')


def _text(body: MIMEPart, file: InputFile, place: str) -> str:
    packing = str(body.get("content-transfer-encoding", "")).strip().lower()
    if is_packed := packing in ("base64", "quoted-printable"):
        body.replace_header("content-transfer-encoding", packing)  # a stray space would hide it
    content = body.get_payload(decode=True)
    assert isinstance(content, bytes)
    declared = webpages.codec_for(body.get_content_charset("ascii"))
    if file.content is not None and not is_packed:
        declared = "utf-8"  # as `_narrow` made it, whatever its label
    # --encoding comes last, since the messages of one mailbox differ.
    for encoding in filter(None, (declared, "utf-8", file.encoding)):
        try:
            text = re.sub("\r\n?", "\n", content.decode(encoding))
            break
        except UnicodeError:
            continue
    else:
        raise UnreadableMessageError(
            f"{place} is not {declared or 'UTF-8'} text.\n{file.encoding_cure}"
        )
    if body.get_content_subtype() == "html":
        try:
            page = webpages.parse(text, place)
        except BlackgramError as error:
            raise UnreadableMessageError(str(error)) from None
        # Mail programs make each line a <div>.
        return running_text(page, webpages.MARKS | {"div": LINE}, _is_left_out) or ""
    if str(body.get_param("format")).lower() == "flowed":  # a space at the end joins two lines
        space = "" if str(body.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?m)^(?!>|-- +$)(.*) \n(?!>|-- +$)", rf"\1{space}", text)
    return text


def _is_left_out(element: Element) -> bool:
    is_named = any(map(_NOT_THE_SENDERS.fullmatch, webpages.labels(element)))
    return element.tag == "blockquote" or is_named or webpages.is_apparatus(element)
