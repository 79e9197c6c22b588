"""The sender's own words in a mail. Greetings and sign-offs stay, since they are style."""

import re

_WROTE = r"(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev)"
# Nothing after one of these lines is new.
_END = re.compile(
    r"^(?:--$"
    r"|-----BEGIN PGP SIGNATURE"
    r"|-+ next part -+$"
    r"|_{20,}\n.{0,80} mailing list$"
    r"|[ \t]{0,9}-{2,40} ?(?:original message|forwarded (?:message|by)|ursprüngliche nachricht"
    r"|message d.origine|mensaje original)"
    r"|begin forwarded message:"
    r"|(?:_{20,}\n\n?)?\*?(?:from|von|de) ?:.+\n\n?"
    r"\*?(?:sent|date|gesendet|datum|envoyé|enviado(?: el)?) ?:)",
    re.I | re.M,
)
_DEVICE = re.compile(
    r"^(?:Sent from my (?:iPhone|iPad|Android|BlackBerry|Samsung|phone)|Get Outlook for).{0,40}$",
    re.M,
)
# A line like "On 3 May 2004, Ann <a@b.org> wrote:", which may be wrapped.
_ATTRIBUTION = re.compile(
    rf"^(?:(?:On|Am|Le|El|Il|Op|Em|Den) (?=.{{0,200}}\d:\d\d).{{0,200}}\n)?"
    rf".{{0,200}}\b{_WROTE}\b.{{0,100}}:$",
    re.M,
)
_QUOTED = re.compile(r"^ {0,4}>.*\n?", re.M)
_SIGNED = re.compile(r"\A\s*-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash:.*\n)*")


def own_words(text: str) -> str:
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    text = _END.split(_SIGNED.sub("", text), maxsplit=1)[0]
    kept, start = [], 0
    for line in _ATTRIBUTION.finditer(text):
        is_quoted = text[line.end() : line.end() + 50].lstrip().startswith(">")
        # "As Hume wrote:" is the sender's own, and has neither an address nor a full date.
        if is_quoted or re.search(r"\w@\w|\d{4}\D.*\d:\d\d", line[0]):
            kept.append(text[start : line.start()])
            start = line.end()
            if not is_quoted and not line[0].lstrip().startswith(">"):
                start = len(text)  # the earlier mail follows without marks
                break
    text = _QUOTED.sub("", "".join([*kept, text[start:]]))
    text = _DEVICE.sub("", text)
    return re.sub(r"\n\s*\n", "\n\n", text).strip()
