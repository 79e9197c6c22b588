"""What editors, converters and websites do to a text, each as a function of it."""

import html
import quopri
import re
import textwrap
import unicodedata

LICENCE = (
    "This text is offered to anyone, anywhere, at no cost and with almost no restrictions at all. "
    "You may copy it, give it away or use it again under the terms of the licence that came with "
    "it, which is also at www.example.org/licence (version 2.1; see section 4)."
)


def by_paragraph(change):
    return lambda text: "\n\n".join(change(one) for one in text.split("\n\n"))


wrapped = by_paragraph(lambda paragraph: textwrap.fill(paragraph, 60))


def curled(text):
    return re.sub(r'(^|[\s(])"', r"\1“", text).replace('"', "”").replace("'", "’")


def hyphenated(text):
    """Lines of about 60 characters, which end within a word wherever one is long enough."""
    return re.sub(r"(.{55,}? [a-z]{3})([a-z]{3})", r"\1-\n\2", text)


def paged(text):
    lines = wrapped(text).split("\n")
    pages = ["\n".join(lines[start : start + 8]) for start in range(0, len(lines), 8)]
    return "".join(f"{page}\n\n{number}\n\f" for number, page in enumerate(pages, 1))


REFORMATTINGS = {
    "hard-wrapped lines": wrapped,
    "curly quotes": curled,
    "soft hyphens": lambda text: re.sub(r"(\w{3})(?=\w{3})", "\\1\u00ad", text),
    "a licence footer": lambda text: f"{text}\n\n{LICENCE}",
    "a short header": lambda text: f"THE EXAMPLE GAZETTE, ONLINE\n{text}",
    "HTML entities": lambda text: html.escape(text).replace(". ", ".&nbsp;").replace(",", "&#44;"),
    "HTML tags": by_paragraph(lambda one: f'<p class="x">{one.replace(" we ", " <i>we</i> ")}</p>'),
    "ligatures": lambda text: text.replace("fi", "ﬁ").replace("fl", "ﬂ").replace("ff", "ﬀ"),
    "mojibake": lambda text: curled(text).encode().decode("latin-1"),
    "two spaces after a stop": lambda text: text.replace(". ", ".  "),
    "no-break spaces": lambda text: re.sub(r"\b(\w\w?) ", "\\1\u00a0", text),
    "zero-width spaces": lambda text: text.replace(" ", " \u200b"),
    "spaces before marks": lambda text: re.sub(r"([,.;:?!])", r" \1", text),
    "dashes": lambda text: re.sub(r" ?(--|—) ?", " – ", text).replace("-", "‑"),
    "full-width marks": lambda text: text.replace(",", "，").replace("?", "？"),
    "decomposed, with Windows line ends": lambda text: unicodedata.normalize(
        "NFD", wrapped(text)
    ).replace("\n", "\r\n"),
    "quoted mail": lambda text: textwrap.indent(wrapped(text), "> "),
    "one paragraph": lambda text: " ".join(text.split()),
    "words broken at line ends": hyphenated,
    "page numbers": paged,
    "notes' numbers": lambda text: text.replace(". ", ".[12] "),
    "a date line": lambda text: f"{len(text) % 28} June 2023 | {len(text) % 7} min read\n{text}",
    "advertisements": lambda text: text.replace(". ", ".\nADVERTISEMENT\n"),
    "Markdown links": lambda text: text.replace(" the ", " [the](https://example.org/a) "),
    "Word's tags": lambda text: text.replace(". ", ".<o:p></o:p> "),
    "quoted-printable": lambda text: quopri.encodestring(curled(text).encode()).decode(),
    "escapes": lambda text: wrapped(text).replace("\n", "\\n").replace("'", "\\'"),
    "broken words, unwrapped": lambda text: hyphenated(text).replace("-\n", "- "),
    "line numbers": lambda text: "\n".join(
        f"{number} {line}" for number, line in enumerate(wrapped(text).split("\n"), 1)
    ),
    "lost quotes": lambda text: re.sub("['\"]", "\ufffd", text),
    "emphasis": lambda text: (
        text.replace(" our ", " _our_ ").replace(" not ", " **not** ").replace(" we ", " *we* ")
    ),
}
