"""What a full stop means, and that a stored corpus keeps the rules that split it."""

import textwrap
from itertools import groupby

import polars as pl
import pytest

from blackgram import Database
from blackgram.etl.text.sentences import split_sentences
from blackgram.settings import resolved
from blackgram.settings.etl import TextSettings
from blackgram.training.data.texts import Texts

# Sentences end at the bars.
MARKED = {
    "en": [
        "Lt. Col. Ames met Sgt. Bell and the Hon. Ann Lee. |MR. BELL LEFT.",
        "He was made Capt. |Then he left. |See Dr. No, cf. The Times.",
        "Ito et al. (1999) agree. |So do Ito et al. [3], and Roe et al. in part.",
        "So say Ito et al. |Others differ.",
        "See Figs. 2 and 3, Eq. (4), vol. II, pp. 10-12, Tab. S1 and No. 7. |Stop.",
        "I ate a fig. |Ann said no. |Bob made art.",
        "We took pens, ink, etc. and went. |We took pens, etc. |Bob took none.",
        "Bring pens, etc. (but no ink) today. |Bring ink, etc. |(It is cheap.)",
        "we took pens etc. |then we left.",
        "It weighs approx. five lbs. or so.",
        "She lives in the U.S. |He joined the U.S. Army at 5 p.m. Monday.",
        '"Go," said I. |"Why?" |"So do I." |Emma left with J. R. Hart.',
        "It fell.[1][2] |It rose.[citation needed] |It sank.[a] |It stood. [7] |So.",
        'It fell.¹² |"It rose."³ |It sank.† |It stood.(4) |It leaned.5 |So.',
        "It is known. |[5] showed it in version 2.5 of a[1] too.",
        "It fell.\u2060 |It rose\u200f. |It sank.\u200b|It stood. \u200e |So. |\ufeffAnd so.",
        '"Oh!"\u200b said Mr.\u200b Lee.\u200b |then he left.',
        "Stop!|--I will not.|—Why?—said he. |Yahoo!-owned sites.",
        '"Is it you?—" |He ran.',
        "1. Buy milk.\n|2. Go home.\n|2.1. Sit.\n|IV. Rest.",
        "Do this: |1. Buy milk |2. Go home. |3. Sit.",
        "I was 12. |She was 13. |How many? |21. |That is all.",
    ],
    "de": [
        "Am 3. Mai kam er zum 2. Mal. |Es war 1998. |Peter blieb bis zum 19. Jahrhundert.",
        "Er kam auf Platz 3. |Peter war der 4. |Das reichte am 3.10.1990. |Anna ging.",
        "Berlin, 3. Oktober. |Wir kauften z.B. Äpfel, Birnen usw. |Peter aß sie.",
        "1. Milch kaufen.\n|2. Heimgehen.",
    ],
    "da": ["Han kom den 3. maj 1998. |Huset står endnu."],
    "fi": ["Hän tuli 3. toukokuuta 1998. |Talo on yhä."],
    "cs": ["Přišel 3. května 1998. |Dům stojí, viz str. 5."],
    "pl": ["Mieszka przy ul. Długiej, np. latem. |Jest 2. w kolejce."],
    "es": ["El Sr. Ruiz vio la pág. 4. |¿Vienes?|—No."],
    "ru": [
        "Он жил, т. е. писал, и т. д. и т. п. всю жизнь. |Он ел и т. д. |Мы ушли.",
        "См. рис. 4 и т.д. |Проф. Иванов ушёл.",
    ],
    "el": ["Τι ώρα είναι; |Πού πας\u037e |«Γιατί;» |Δεν ξέρω."],
    "hy": ["Անձրև է։ |Տանն ենք: |Վաղը կգնանք։"],
    "am": ["ሰላም ነው። |እንዴት ነህ፧ |ደህና ነኝ።"],
    "ur": ["وہ آیا۔ |کیا تم آؤ گے؟ |ہاں۔"],
    "hi": ["वह आया। |हम गए॥ |ठीक है।"],
    "xx": ["他来了。|她笑了！|好。", "ის მოვიდა. |ჩვენ წავედით.", "သူလာသည်။ |ကောင်းသည်။"],
}
FIRST_RULES = [
    "See Fig. |4 and Capt. |Lee, etc. |and so do I. Then it fell.[5] It rose?—Why? |1. |Go.",
    "It fell.\u200b It rose.",
]


def marked_again(texts, **settings):
    plain = pl.Series([text.replace("|", "") for text in texts])
    found = split_sentences(plain, resolved(TextSettings, settings))
    rows = found.select("doc", pl.col("text") + pl.col("space_after")).rows()
    return ["|".join(text for _, text in own) for _, own in groupby(rows, lambda row: row[0])]


@pytest.mark.parametrize("lang", MARKED)
def test_sentences_end_at_the_bars(lang):
    assert marked_again(MARKED[lang], lang=lang) == MARKED[lang]


def test_the_first_rules_stay_as_they_were():
    assert marked_again(FIRST_RULES, sentence_rules=1) == FIRST_RULES


def test_wrapped_capitals_are_joined_and_a_list_in_capitals_is_not():
    prose = [
        "THE CARRIER CAME LATE THAT EVENING, AND NOBODY HAD THOUGHT TO LEAVE A LAMP AT THE GATE.",
        "HE STOOD A LONG WHILE IN THE RAIN BEFORE THE BOY CAME DOWN WITH A LANTERN AND THE KEY.",
    ]
    headlines = "STORM CLOSES THE HARBOUR\n|MAYOR OPENS A NEW SCHOOL\n|PRICES RISE ONCE AGAIN NOW"
    verse = (
        "THE NIGHT IS LONG AND COLD\n|AND WE ARE FAR FROM ANY HOME WE KNEW\n"
        "|THE ROAD IS DARK AND OLD\n|THE STARS ARE VERY FEW\n|AND NONE OF THEM IS NEW."
    )
    wrapped, *others = marked_again([textwrap.fill(" ".join(prose), 40), headlines, verse])
    assert [" ".join(one.split()) for one in wrapped.split("|")] == prose
    assert others == [headlines, verse]


def test_a_corpus_keeps_its_rules_until_it_is_replaced(tmp_path):
    def rows(*ids):
        return pl.DataFrame({"id": ids, "author": ids, "text": "See Fig. 4 now."})

    db = Database(tmp_path / "a.duckdb")
    db.run(rows("a", "b"), sentence_rules=1, selector="tfidf")
    assert db.ingest(rows("a", "b"), replace=True).n_sentences == 2
    assert db.sql("select stale from filter_runs").rows() == [(True,)]
    db.ingest(rows("a"), corpus="old", sentence_rules=1)
    assert db.ingest(rows("b"), corpus="old").n_sentences == 4


def test_models_read_spacys_own_tokens():
    assert Texts(["the rope?—Why"], "en").tokens.to_pylist() == [["the", "rope?—Why"]]
