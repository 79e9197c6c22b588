"""The sender's own words in a mail. Greetings and sign-offs stay, since they are style."""

import re

_FROM = "from|von|de|van|da|fra|från|od|lähettäjä|feladó|kimden"
_FROM += "|от(?: кого)?|від|από|发件人|寄件者|差出人|보낸 ?사람"
_SENT = "sent|date|gesendet|datum|envoyé|enviado(?: el)?"
_LABEL = r"[ \t*]{0,9}[^\W\d][^:：\n]{0,20}[:：]"
_DATED = (
    r"(?:\d{4}\D.{0,60}\d[:：]\d\d|\d{4}\D{1,8}\d\d?\.\d\d|\d:\d\d.{0,40}\d{4}"
    r"|\d[/.] ?\d\d\D{1,6}\d+:\d\d)"
)
# Nothing after one of these lines is new.
_END = re.compile(
    r"^(?:-----BEGIN PGP SIGNATURE|-+ next part -+$|_{20,}\n.{0,80} mailing list(?:$| -- )"
    r"|[ \t]{0,9}[-‐]{2,40} ?(?:original message|forwarded (?:message|by)|ursprüngliche nachricht"
    r"|message d.origine|mensaje original|.{1,80} wrote ?-{2,40}$)|begin forwarded message:"
    r"|--\n(?:you received this message because|view this message in context)"  # lists' footers
    rf"|>>> .{{1,120}}{_DATED}.{{0,9}} >>>$"  # GroupWise
    # Lotus Notes gives the sender and the date no label.
    r"|(?:.{1,80}\n\s{0,40}|.{1,120} on )?\d\d?/\d\d/\d{2,4} \d\d:\d\d.{0,9}\n(?:.{0,80}\n){0,4}?"
    r"[ \t]{0,40}to:.*\n(?:.+\n){0,20}?[ \t]{0,40}cc:)",
    re.I | re.M,
)
# What may be an earlier mail's header, in any order: From, and a date or an address.
_HEADER = re.compile(
    r"^(?P<rule>(?:_{20,}|-{2,40}[^-\n]{0,40}-{2,40})\n\n?)?"
    r"(?:(?:date|subject|to|cc): .{0,200}\n){0,4}"
    rf"[ \t*]{{0,9}}(?:{_FROM})[ \xa0]?[:：](?=(?P<writer>.{{0,200}}))"
    rf"(?:.{{1,200}}\n\n?\*?(?:{_SENT})[ \xa0]?:|.{{0,200}}@.{{0,200}}\n(?:.{{1,80}}\n|\n)?{_LABEL}"
    rf"|.{{1,200}}(?:\n\n?{_LABEL}.{{0,200}}){{0,4}}?\n\n?{_LABEL}.{{0,60}}{_DATED})"
    rf".*(?:\n\n?{_LABEL}.*|\n.*@.*){{0,9}}",
    re.I | re.M,
)
_TO = {"to", "an", "à", "para", "a", "aan"}
_SUBJECT = {"subject", "betreff", "objet", "asunto", "assunto", "oggetto", "onderwerp"}
# Three small words in a row, or a sentence's end. Names, titles and addresses have neither.
_PROSE = re.compile(r"(?:(?<!\S)[a-zß-ÿа-я']+,? ){3}|(?<!\S)[a-zß-ÿа-я']+[.:]$|[!?。！？]$", re.M)
# What a program has added: its name, and the targets of Outlook's pictures and links.
_ADDED = re.compile(
    r"^(?:Sent from (?:my (?:iPhone|iPad|Android|BlackBerry|Samsung|phone)|Mail for|Yahoo Mail)"
    r"|Get Outlook for|(?:Von meinem|Envoyé de mon|Enviado d\w+ m\w+|Inviato da) iP[ah]).{0,40}$"
    r"|\[cid:\S{1,200}\]|(?<=\w)<(?:mailto:|https?://)[^\s<>]+>",
    re.M,
)
_WROTE = (
    r"(?:\b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev|kirjoitti"
    r"|pisze|napisał|napsal|пишет|написал)|写道)"
)
_ADDRESS = r"\w@\w.*[>)\]]|@\S+ wrote"
# After its verb a program writes at most a name or a date, and a person goes on with the sentence.
_GOES_ON = re.compile(rf"{_WROTE},? (?!.*[\d@])[a-z]+\b.* [a-z]+:$")
# A line like "On 3 May 2004, Ann <a@b.org> wrote:", which may be wrapped.
_ATTRIBUTION = re.compile(
    rf"^(?:(?=.{{0,80}}{_DATED})(?:.{{55,200}}|.{{20,54}}[<>])(?<![.!?:])\n"
    r"(?:(?!.*\d:\d\d).{1,200}\n)??(?!.*\d:\d\d))?.{1,300}[:：]$",
    re.M,
)
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")  # Windows puts them even in a time
_QUOTED = re.compile(r"^ {0,4}>.*\n?", re.M)
_SIGNED = re.compile(r"\A\s*-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash:.*\n)*")


def own_words(text: str, sender: str, is_reply: bool) -> str:
    text = re.split(r"(?m)^--[ \xa0]+$", _DIRECTION_MARKS.sub("", text), maxsplit=1)[0]
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    text = _END.split(_SIGNED.sub("", text), maxsplit=1)[0].rstrip()
    earlier = (one.start() for one in _HEADER.finditer(text) if _is_earlier(one, sender, is_reply))
    text = text[: next(earlier, None)]
    kept, start = [], 0
    for line in _ATTRIBUTION.finditer(text):
        is_quoted = text[line.end() : line.end() + 50].lstrip().startswith(">")
        # "As Hume wrote:" is the sender's own, and so is "Write to ann@a.org:". It takes two signs.
        whole = line[0].replace("\n", " ")
        has_verb, has_address = bool(re.search(_WROTE, whole)), bool(re.search(_ADDRESS, whole))
        n_signs = has_verb + has_address + (is_quoted or bool(re.search(_DATED, whole)))
        if n_signs > 1 and (is_quoted or not _GOES_ON.search(whole)):
            kept.append(text[start : line.start()])
            start = line.end()
            if not is_quoted and not line[0].lstrip().startswith(">"):
                start = len(text)  # the earlier mail follows without marks
                break
    text = _ADDED.sub("", _QUOTED.sub("", "".join([*kept, text[start:]])))
    first, *parts = re.split(r"(?m)^--$", re.sub(r"\n\s*\n", "\n\n", text))
    while parts and _is_signature(parts[-1]):
        parts.pop()
    return "--".join([first, *parts]).strip()


def _is_earlier(header: re.Match[str], sender: str, is_reply: bool) -> bool:
    """People write From and To themselves: over a memo, for a journey, or as a setting."""
    block = header[0].lower()
    labels = set(re.findall(r"(?m)^\W*(\w+)[ \xa0]?:", block))
    if header["rule"] or "sent" in labels:
        return True
    if not is_reply and (writer := _words(header["writer"])) and writer <= _words(sender):
        return False
    is_dated, has_body = re.search(_DATED, block), header.end() < len(header.string)
    if labels & _SUBJECT or not labels & _TO:
        return bool(is_dated or has_body)
    return bool(is_dated and has_body and ("@" in block or _words(block) & _words(sender)))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w.+-]+@[\w.-]+|\w\w+", text.lower()))


def _is_signature(part: str) -> bool:
    """Without its space, -- also parts a text. A motto may follow a name that is right under it."""
    is_short_block = not part.startswith("\n\n") and part.strip().count("\n") < 10
    return not _PROSE.search(part.strip().partition("\n")[0] if is_short_block else part)
