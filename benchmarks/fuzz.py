"""Damage small files of every format at random, and check that each gives rows or a clear error.

    python benchmarks/fuzz.py --seed 1 --seconds 600

A case depends only on the seed, its sample and its number. Each kind of fault is printed once, and
its input is kept in a temporary folder.
"""

import argparse
import io
import itertools
import json
import random
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from pathlib import Path

import polars as pl
import xlsxwriter

from blackgram.answers.verify.pairs import read_answers, read_pairs, read_truth
from blackgram.errors import BlackgramError
from blackgram.etl.readers import Request, read_batches
from blackgram.etl.runs.given_overrides import read_overrides
from blackgram.settings import resolved
from blackgram.settings.etl import ReadSettings

SLOW_SECONDS = 10
TEXT = "Zoë said “no”; then, at last, she left."
PIECES = [
    *(bytes([byte]) for byte in b"\"',;\t|\r\n\0\\<>&[]{}:=/- .09\xff\xe9\x80"),
    *(one.encode() for one in ("\ufeff", "\u200e", "\u2028", "😀", "İ", "ß", "\\ud83d", "1e999")),
    *(b"&#0;", b"&#xD800;", b"&amp;", b"<![CDATA[", b"<!--", b"=?x?b?=", b"\n> ", b"9" * 30),
]
VALUES = [None, True, 0, -1.5, 2**70, "", " ", "\ud83d", "[]", "['a', 1]", "*", [], {}, [[]], [{}]]
OPTIONS = [
    *({},) * 4,
    {"encoding": "latin-1"},
    {"encoding": "utf-16"},
    {"quoting": False},
    {"author_column": "user.name"},
    {"author_pattern": "(?P<author>a)(?P<year>.)"},
    {"join_authors": True, "drop_placeholders": True, "drop_quotes": True},
]
HTML = (
    f'<html><head><meta charset="utf-8"></head><body><nav><a href="/">Home</a></nav><main><p>{TEXT}'
    '<sup><a href="#n">1</a></sup><br>More.</p><pre>a\nb</pre></main></body></html>'
)
MAIL = (
    "From: =?utf-8?q?Zo=C3=AB?= <a@example.org>\nDate: Mon, 3 May 2004 10:00:00 +0200\n"
    'Subject: Hi\nContent-Type: multipart/alternative; boundary="b"\n\n--b\n'
    "Content-Type: text/plain; charset=utf-8; format=flowed\n"
    "Content-Transfer-Encoding: quoted-printable\n\nCaf=C3=A9 \nnow.\n\nBob wrote:\n> No.\n-- \nZ\n"
    f"--b\nContent-Type: text/html\n\n{HTML}\n--b--\n"
)
ANDROID = f"1/3/24, 9:14 PM - Ann left\n1/3/24, 9:15 PM - Ann: {TEXT}\nMore.\n" * 2
ANDROID += "1/3/24, 9:16 PM - Bob: <Media omitted>\n"
IOS = f"[12.03.24, 09:15:00] Ann: {TEXT}\n\u200e[12.03.24, 09:16:00] Bob: \u200eimage omitted\n"
TELEGRAM = {
    "name": "Walks",
    "messages": [
        {"id": 1, "type": "service", "actor": "Ann", "text": ""},
        {"id": 2, "type": "message", "from": "Ann", "text": [TEXT, {"type": "bold", "text": "!"}]},
    ],
}
TWEET = {
    "id": 1,
    "user": {"name": "Ann", "screen_name": "ann"},
    "text": "Zoë said…",
    "truncated": True,
    "full_text": TEXT,
    "extended_tweet": {"full_text": TEXT},
}


def tei(body):
    header = "<teiHeader><titleStmt><title>T</title><author>Ann</author></titleStmt></teiHeader>"
    return f'<!DOCTYPE TEI [<!ENTITY e "x">]><TEI>{header}<text><body>{body}</body></text></TEI>'


def pdf():
    page = "".join(f"BT /F 12 Tf 72 {700 - 14 * n} Td (A line that ru-) Tj ET " for n in range(4))
    page += "BT /F 7 Tf 72 60 Td (1 A note.) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>>>",
        f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
    ]
    numbered = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{numbered}trailer\n<</Root 1 0 R>>\n%%EOF"


def workbook():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "author", "text"])
        sheet.write_row(1, 0, [1, "ann", TEXT])
    with zipfile.ZipFile(stream) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}


def parquet():
    stream = io.BytesIO()
    pl.DataFrame([TWEET, TWEET]).write_parquet(stream, compression="uncompressed")
    return stream.getvalue()


def samples():
    """By file name. A list is JSON lines, and a dict is the parts of a ZIP archive."""
    return {
        "posts.csv": f'Title\nid,authors,text\n1,"[\'Ann\']","{TEXT}"\n2,ANN,"> a\nb ""c"""\n',
        "posts.tsv": f"author\ttext\tyear\n[deleted]\t{TEXT}\t2004\n",
        "posts.jsonl": [{"id": 1.5, "authors": [{"name": "Ann"}], "text": TEXT, "a": {"b": [1]}}]
        * 2,
        "wrapped.json": [{"author": "ann", "posts": [{"text": TEXT}, {"text": "Hi."}]}],
        "columns.json": [{"author": {"0": "a", "1": "b"}, "text": {"0": TEXT, "1": "Hi."}}],
        "tweets.jsonl": [TWEET, {"data": TWEET}],
        "tweets.js": f"window.YTD.tweets.part0 = {json.dumps([{'tweet': TWEET}])}",
        "telegram.json": [TELEGRAM, {"chats": {"list": [TELEGRAM]}}],
        "messenger.json": [
            {"participants": [], "messages": [{"sender_name": "ZoÃ«", "content": "Hi"}]}
        ],
        "discord.json": [
            {
                "guild": {},
                "channel": {"name": "a"},
                "messages": [{"type": "Reply", "content": TEXT, "author": {"name": "a"}}],
            }
        ],
        "slack.json": [
            {"type": "message", "ts": "1700000000.2", "user": "U1", "text": f"<@U1> {TEXT}"}
        ],
        "a_b.conllu": "# newdoc id = a\n"
        + "".join(f"{n}\tHi" + "\t_" * 7 + "\tSpaceAfter=No\n" for n in ("1-2", 1, 2)),
        "android.txt": ANDROID,
        "ios.zip": {"_chat.txt": IOS},
        "a_novel.xml": tei(f"<head>I</head><p>{TEXT}&e;<note>n</note><lb break='no'/></p>"),
        "a_tagged.xml": tei('<s><pc>"</pc><w join="right">a<w/></w> <pc>,</pc><w>b</w></s>'),
        "a_play.xml": tei("<sp><speaker>A</speaker><stage>x</stage><l>Go.</l></sp>"),
        "1.male.20.Arts.Leo.xml": f"<date>1,May</date><post>urlLink {TEXT}&#233;</post>",
        "a_page.html": HTML,
        "a.eml": MAIL,
        "a.mbox": f"From a Mon May  3 10:00:00 2004\n{MAIL}\n" * 2,
        "a_b.pdf": pdf(),
        "a_b.docx": {
            "_rels/.rels": '<R><R Type="x/officeDocument" Target="d.xml"/></R>',
            "d.xml": f'<d><body><p><pPr><pStyle val="a"/></pPr><r><t>{TEXT}</t></r></p></body></d>',
        },
        "a_b.odt": {
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<c><body><text><p>{TEXT}<s/><note>n</note></p></text></body></c>",
        },
        "a_b.epub": {
            "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
            "a.opf": '<package><manifest><item id="a" href="a.xhtml" media-type="text/html"/>'
            '</manifest><spine><itemref idref="a"/></spine></package>',
            "a.xhtml": HTML,
        },
        "posts.xlsx": workbook(),
        "posts.parquet": parquet(),
        "overrides.csv": 'action,author,ngram,match,doc_id,position\nremove,,"Yours,",,,\n'
        "keep,ann,North,overlap,,\nkeep,,,,a/0,0\n",
        "pairs.jsonl": [{"id": "a", "pair": [TEXT, "Hi."]}, {"id": 2, "pair": ["a", "b"]}],
        "truth.jsonl": [{"id": "a", "same": True}, {"id": 2, "same": False}],
        "answers.jsonl": [{"id": "a", "value": 0.5}, {"id": 2, "value": 1}],
        "where.sql": "year between 1 and 3000 and author in ('ann') or text like '%a' || 1 + year",
    }


def read_source(path, options):
    request = Request(resolved(ReadSettings, options))
    for batch in read_batches([path], request):
        for frame in (batch.documents, batch.other_columns):
            frame.to_arrow().validate(full=True)
    "".join(map(str, request.notices)).encode()


def read_where(path, options):
    rows = pl.DataFrame({"author": "ann", "text": TEXT, "year": "2004"})
    read_source(rows, {"where": path.read_bytes().decode(errors="replace")})


READERS = {
    "overrides.csv": lambda path, options: read_overrides(path),
    "pairs.jsonl": lambda path, options: read_pairs(path),
    "truth.jsonl": lambda path, options: read_truth(path),
    "answers.jsonl": lambda path, options: read_answers(path),
    "where.sql": read_where,
}


def damaged_bytes(content, draw):
    for _ in range(draw.choice([1, 1, 2, 5])):
        start, other = (draw.randrange(len(content) + 1) for _ in range(2))
        end = start + draw.choice([0, 0, 1, 1, 8, 40])
        piece = draw.choice(PIECES)
        copied = content[other : other + draw.randrange(60)]
        new = draw.choice([b"", piece, piece, piece * 300, copied, copied * 50, draw.randbytes(1)])
        content = content[:start] + new + content[end:] * (draw.random() > 0.03)
    return content


def damaged_value(value, draw):
    """Valid JSON of another shape, which damage to the bytes rarely gives."""
    if draw.random() < 0.12:
        return draw.choice([*VALUES, [value], [value, value], {"name": value}, {"text": value}])
    if isinstance(value, list):
        return [damaged_value(inner, draw) for inner in value]
    if isinstance(value, dict):
        return {k: damaged_value(inner, draw) for k, inner in value.items() if draw.random() > 0.05}
    return value


def as_bytes(sample):
    if isinstance(sample, list):
        sample = "\n".join(map(json.dumps, sample))
    if isinstance(sample, dict):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for name, part in sample.items():
                archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
        return stream.getvalue()
    return sample if isinstance(sample, bytes) else sample.encode()


def damaged(sample, draw):
    if isinstance(sample, list) and draw.random() < 0.7:
        return as_bytes([damaged_value(one, draw) for one in sample])
    if isinstance(sample, dict) and draw.random() < 0.7:
        name = draw.choice(list(sample))
        return as_bytes(sample | {name: damaged_bytes(as_bytes(sample[name]), draw)})
    return damaged_bytes(as_bytes(sample), draw)


def outcome(path, options):
    """`read`, `refused`, or else a description of the fault."""
    started, result = time.process_time(), "read"
    try:
        READERS.get(path.name, read_source)(path, options)
    except BlackgramError as error:
        result = "refused" if "\n" in str(error).strip() else "an error without a cure"
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic of Polars is no Exception
        place = traceback.extract_tb(error.__traceback__)[-1]
        result = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
    return "too slow" if time.process_time() - started > SLOW_SECONDS else result


def cases(seed, folder):
    """Without end, each sample in turn. The first round is undamaged."""
    whole = samples()
    for number in itertools.count():
        for name, sample in whole.items():
            draw = random.Random(f"{seed} {name} {number}")
            (folder / name).write_bytes(damaged(sample, draw) if number else as_bytes(sample))
            options = draw.choice(OPTIONS) if number else {}
            yield number, folder / name, options, outcome(folder / name, options)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=60)
    given = parser.parse_args()
    folder, counts = Path(tempfile.mkdtemp(prefix="fuzz-")), Counter()
    print(f"Inputs are in {folder}.", flush=True)
    end = time.monotonic() + given.seconds
    for number, path, options, result in cases(given.seed, folder):
        if result not in ("read", "refused", *counts):
            (folder / str(number)).mkdir(exist_ok=True)
            print(
                f"{result}: {path.rename(folder / str(number) / path.name)} {options}", flush=True
            )
        counts[result] += 1
        if time.monotonic() > end:
            break
    n_faults = counts.total() - counts["read"] - counts["refused"]
    print(f"{counts['read']:,} read, {counts['refused']:,} refused, {n_faults:,} faults.")
    sys.exit(bool(n_faults))


if __name__ == "__main__":
    main()
