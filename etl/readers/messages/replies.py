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
    r"^(?:--$|-----BEGIN PGP SIGNATURE|-+ next part -+$|_{20,}\n.{0,80} mailing list(?:$| -- )"
    r"|[ \t]{0,9}[-‐]{2,40} ?(?:original message|forwarded (?:message|by)|ursprüngliche nachricht"
    r"|message d.origine|mensaje original|.{1,80} wrote ?-{2,40}$)|begin forwarded message:"
    rf"|>>> .{{1,120}}{_DATED}.{{0,9}} >>>$"  # GroupWise
    # An earlier mail's header, in any order: From, and among its other lines a date or an address.
    r"|(?:(?:_{20,}|-{2,40}[^-\n]{0,40}-{2,40})\n\n?)?(?:(?:date|subject|to|cc): .{0,200}\n){0,4}"
    rf"[ \t*]{{0,9}}(?:{_FROM})[ \xa0]?[:：](?:.{{1,200}}\n\n?\*?(?:{_SENT})[ \xa0]?:"
    rf"|.{{0,200}}@.{{0,200}}\n(?:.{{1,80}}\n|\n)?{_LABEL}|.{{1,200}}(?:\n\n?{_LABEL}.{{0,200}}){{0,4}}?"
    rf"\n\n?{_LABEL}.{{0,60}}{_DATED})"
    # Lotus Notes gives the sender and the date no label.
    r"|(?:.{1,80}\n\s{0,40}|.{1,120} on )?\d\d?/\d\d/\d{2,4} \d\d:\d\d.{0,9}\n(?:.{0,80}\n){0,4}?"
    r"[ \t]{0,40}to:.*\n(?:.+\n){0,20}?[ \t]{0,40}cc:)",
    re.I | re.M,
)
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


def own_words(text: str) -> str:
    text = "\n".join(line.rstrip() for line in _DIRECTION_MARKS.sub("", text).split("\n"))
    text = _END.split(_SIGNED.sub("", text), maxsplit=1)[0]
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
    return re.sub(r"\n\s*\n", "\n\n", text).strip()
