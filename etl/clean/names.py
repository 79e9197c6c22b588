"""An author's own name in a text: its parts, and the ways in which they are run together."""

import polars as pl

from ..text.normal_forms import without_accents
from ..text.phrases import vocabulary_of
from ..text.words import WORD, Lexicon

# Parts of labels such as `author-3`, `example.com` and `Dr Ames Jr` that are nobody's name.
NOT_NAMES = (
    "author", "writer", "user", "blogger", "speaker", "candidate", "anonymous", "unknown", "staff",
    "editor", "guest", "senator", "sen", "rep", "mrs", "prof", "iii", "www", "com", "org", "net",
    "gov", "edu", "dr", "mr", "ms", "jr", "sr", "ii", "iv", "co", "uk", "de", "la", "le", "van",
    "von",
)  # fmt: skip
SHORTEST_NAME = 3  # a part of two letters needs a capital, and an initial a part beside it
SHORTEST_HIDDEN = 4  # at the start of a handle or an address; within one, a letter more
_TRANSCRIBED = {"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "å": "aa", "ø": "oe"}


def name_places(words: pl.DataFrame, signers: pl.DataFrame, lexicon: Lexicon) -> pl.Series:
    """The rows of `words` that name one of their document's `signers` (doc, label).

    A surname counts in any case, unless it is an ordinary word. Other parts need a capital, or Bill
    would lose every bill.
    """
    spellings = _spellings(signers["label"].unique(), lexicon)
    vocabulary = vocabulary_of(words).select("key", plain=without_accents(pl.col("word")))
    plain, spelling, at = pl.col("plain"), pl.col("spelling"), pl.col("at")
    known = vocabulary.filter(plain.is_in(spellings["spelling"].implode()))["key"]
    is_same, is_surname = plain == spelling, pl.col("is_surname")
    is_hidden = is_surname & pl.col("is_compound") & (spelling.str.len_chars() >= SHORTEST_HIDDEN)
    is_inside = (spelling.str.len_chars() > SHORTEST_HIDDEN) & plain.str.contains(
        spelling, literal=True
    )
    is_hidden &= plain.str.starts_with(spelling) | is_inside
    matches = (
        words.with_row_index("at")
        .filter(pl.col("key").is_in(known.implode()) | pl.col("is_compound"))
        .join(vocabulary, on="key")
        .join(signers, on="doc")
        .join(spellings, on="label")
        .filter(is_same | is_hidden)
        .group_by("at", "row")
        .agg(
            is_sure=(is_hidden | pl.col("stands_alone") & (is_surname | pl.col("is_capital"))).any()
        )
        .sort("at")
    )
    side_by_side = pl.struct("row", at - pl.int_range(pl.len())).rle_id()
    return matches.with_columns(run=side_by_side).filter(pl.col("is_sure").any().over("run"))["at"]


def signed_documents(texts: pl.DataFrame, words: pl.DataFrame, lexicon: Lexicon) -> pl.Series:
    """The `doc` of each of the `texts` (doc, labels) whose `words` name its author."""
    signers = texts.select("doc", label="labels").explode("label")
    return words["doc"].gather(name_places(words, signers, lexicon)).unique()


def _spellings(labels: pl.Series, lexicon: Lexicon) -> pl.DataFrame:
    part, parts, label = pl.element(), pl.col("parts"), pl.col("label")
    apart = label.str.replace_all(r"(\p{Ll}{3})(\p{Lu})|(\p{L})(\p{N})", "$1$3 $2$4")
    # `Ames, Ann` has its surname first, and so has `ames.com`.
    in_order = apart.str.replace(r"^([^,]+), *([^,]+)$", "$2 $1").str.to_lowercase()
    is_name = ~part.is_in(NOT_NAMES) & part.str.contains(r"\p{L}")
    both = pl.concat_list(
        without_accents(in_order), without_accents(in_order.str.replace_many(_TRANSCRIBED))
    )
    spelled = labels.to_frame("label").with_columns(parts=both).explode("parts")
    named = spelled.with_columns(parts.str.extract_all(WORD).list.filter(is_name))
    first = parts.list.first()
    last = pl.coalesce(parts.list.filter(part.str.len_chars() >= SHORTEST_NAME).list.last(), first)
    joined = pl.when(parts.list.len() > 1).then(
        pl.concat_list(parts.list.join(""), first + last, first.str.head(1) + last, last + first)
    )
    kinds = ((parts, False), (pl.concat_list(last, last + "s"), True), (joined, True))
    spelling = pl.col("spelling")
    is_special = (spelling.str.len_chars() >= SHORTEST_NAME) & ~spelling.is_in(
        lexicon.ordinary_words
    )
    return (
        pl.concat(named.select("label", spelling=one, is_surname=sure) for one, sure in kinds)
        .explode("spelling")
        .drop_nulls()
        .unique()
        .with_columns(
            stands_alone=(spelling.str.len_chars() > 1) & ~spelling.is_in(lexicon.function_words)
        )
        .with_columns(is_surname=pl.col("is_surname") & pl.col("stands_alone") & is_special)
    )
