"""An author's own name in a text: its parts, and the ways in which they are run together."""

import numpy as np
import polars as pl

from ..text.arrays import among, spread
from ..text.normal_forms import STROKED, visible, without_accents
from ..text.phrases import keys_of, phrase_keys, words_in
from ..text.words import WORD
from .setting import Words
from .vocabulary import PARTICLES, Vocabulary

# Parts of labels such as `author-3`, `example.com` and `Dr Ames Jr` that are nobody's name.
NOT_NAMES = (
    "author", "writer", "user", "blogger", "speaker", "candidate", "anonymous", "unknown", "staff",
    "editor", "guest", "senator", "sen", "rep", "mrs", "prof", "iii", "www", "com", "org", "net",
    "gov", "edu", "dr", "mr", "ms", "jr", "sr", "ii", "iv", "co", "uk", *PARTICLES,
)  # fmt: skip
SHORTEST_NAME = 3  # a part of two letters needs a capital, and an initial a part beside it
SHORTEST_HIDDEN = 4  # at the start of a handle or an inflected form; within a handle, a letter more
LONGEST_ENDING = 3
_HAN_NAME = r"^\p{Han}{2,8}$"
_TRANSCRIBED = {"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "å": "aa", "ø": "oe"}


def folded(words: pl.Expr) -> pl.Expr:
    """Words in lower case, as they are typed without their language's own letters."""
    return without_accents(words).str.replace_many(STROKED)


def name_places(text: Words, signers: pl.DataFrame, vocabulary: Vocabulary) -> np.ndarray:
    """The places of the words that name one of their document's `signers` (doc, label).

    A surname counts in any case, unless it is an ordinary word. So do other parts, once the
    vocabulary is large enough to know a bill from Bill, and any two parts side by side.
    An ordinary word's capital says nothing where it opens a clause.
    """
    spelled = spellings(signers["label"].unique(), vocabulary)
    plain, spelling, at = pl.col("plain"), pl.col("spelling"), pl.col("at")
    is_surname, length = pl.col("is_surname"), spelling.str.len_chars()
    forms = text.vocabulary.select(
        plain=folded(pl.col("word")),
        is_ordinary=pl.col("word").is_in(vocabulary.ordinary_words.implode()),
    )
    is_caseless = spelling.str.contains(r"^\p{Lo}{3}")  # such scripts join particles to a name
    is_hidden = is_surname & pl.col("is_compound") & (length >= SHORTEST_HIDDEN) | is_caseless
    is_inside = (is_caseless | (length > SHORTEST_HIDDEN)) & plain.str.contains(
        spelling, literal=True
    )
    is_hidden &= plain.str.starts_with(spelling) | is_inside
    stem = spelling.str.replace("[aeiouyаеияйь]$", "")
    is_inflected = pl.col("is_capital") & ~pl.col("is_ordinary") & (length >= SHORTEST_HIDDEN)
    is_inflected &= plain.str.starts_with(stem) & pl.col("is_opening")
    is_inflected &= plain.str.len_chars() <= stem.str.len_chars() + LONGEST_ENDING
    goes_on = (pl.col("is_linked") & ~pl.col("is_glued")).shift(-1, fill_value=False)
    is_plain = pl.col("is_opening") & pl.col("goes_on")
    is_plain &= pl.col("is_ordinary") | ~pl.col("is_content")
    has_capital = pl.col("is_capital") & ~is_plain & pl.col("stands_alone")
    starts = pl.concat(spelled.select(spelling.str.head(n)) for n in (1, 2, 3))["spelling"]
    is_near = plain.str.head(3).is_in(starts.implode()) | plain.str.contains(r"^\p{Lo}{3}")
    is_near = pl.lit(forms.select(is_near).to_series().gather(text.words["code"]))
    near = text.words.with_row_index("at").with_columns(goes_on=goes_on)
    near = near.filter(is_near | pl.col("is_compound"))
    matches = (
        near.hstack(forms[near["code"]])
        .with_columns(text.sentences["doc"].gather(near["row"]))
        .join(signers, on="doc")
        .join(spelled, on="label")
        .filter((plain == spelling) | is_hidden | is_inflected)
        .group_by("at", "row")
        .agg(is_sure=(is_hidden | is_surname | has_capital).any(), code=pl.first("code"))
        .sort("at")
    )
    side_by_side = pl.struct("row", at - pl.int_range(pl.len())).rle_id()
    is_sure = pl.col("is_sure").any() | (pl.col("code").n_unique() > 1)
    found = matches.with_columns(run=side_by_side).filter(is_sure.over("run"))["at"]
    return np.r_[found.to_numpy(), _han_places(text, signers)]


def _han_places(text: Words, signers: pl.DataFrame) -> np.ndarray:
    """Each Chinese character is a word, so such a name is a phrase."""
    labels = signers.select("doc", pl.col("label").str.replace_all(r"\s", ""))
    labels = labels.filter(pl.col("label").str.contains(_HAN_NAME))
    found = [np.zeros(0, np.intp)]
    if labels.height:
        names = labels.hstack(keys_of(labels.select(words_in(pl.col("label"))).to_series()))
        keys, docs = text.of_word(pl.col("key")).to_numpy(), text.of_sentence("doc")
        for n, key, fits in phrase_keys(keys, docs.to_numpy(), names["n"].to_numpy().max()):
            at = among(key, names["key"].to_numpy())
            uses = pl.DataFrame({"at": at, "doc": docs[at], "key": key[at]}).filter(fits[at])
            starts = uses.join(names.filter(n=n), on=["doc", "key"])["at"].to_numpy()
            found.append(spread(starts, np.full(len(starts), n)))
    return np.concatenate(found)


def spellings(labels: pl.Series, vocabulary: Vocabulary) -> pl.DataFrame:
    """Each `label` with a `spelling`, which `is_surname` if it is a name in lower case too."""
    part, parts, label = pl.element(), pl.col("parts"), pl.col("label")
    mailbox = visible(label).str.replace(r"(.)@\S+\.\S+$", "$1")  # a domain is nobody's name
    apart = mailbox.str.replace_all(r"(\p{Ll}{3})(\p{Lu})|(\p{L})(\p{N})", "$1$3 $2$4")
    # `Ames, Ann` has its surname first, and so has `ames.com`.
    in_order = apart.str.replace(r"^([^,]+), *([^,]+)$", "$2 $1").str.to_lowercase()
    is_name = ~part.is_in(NOT_NAMES) & part.str.contains(r"\p{L}")
    both = pl.concat_list(folded(in_order), folded(in_order.str.replace_many(_TRANSCRIBED)))
    spelled = labels.to_frame("label").with_columns(parts=both).explode("parts")
    named = spelled.with_columns(every=parts.str.extract_all(WORD))
    named = named.with_columns(parts=pl.col("every").list.filter(is_name))
    first, every = parts.list.first(), pl.col("every")
    last = pl.coalesce(parts.list.filter(part.str.len_chars() >= SHORTEST_NAME).list.last(), first)
    joined = pl.when(parts.list.len() > 1).then(
        pl.concat_list(parts.list.join(""), first + last, first.str.head(1) + last, last + first)
    )
    whole = pl.when(parts.list.len() > 0).then(
        pl.concat_list(every.list.join(""), every.list.slice(1).list.join(""))  # ODowd
    )
    kinds = (
        (parts, vocabulary.is_large),
        (pl.concat_list(last, last + "s"), True),
        (joined, True),
        (whole, True),
    )
    spelling = pl.col("spelling")
    is_special = spelling.str.len_chars() >= SHORTEST_NAME
    is_special &= ~spelling.is_in(vocabulary.function_words)
    return (
        pl.concat(named.select("label", spelling=one, is_surname=sure) for one, sure in kinds)
        .explode("spelling")
        .filter(spelling.str.contains(r"\p{L}"), ~spelling.is_in(NOT_NAMES))
        .filter(~spelling.str.contains(r"\p{Han}"))
        .unique()
        .with_columns(
            stands_alone=spelling.str.len_chars() > 1 + spelling.is_in(vocabulary.function_words),
            is_surname=pl.col("is_surname")
            & is_special
            & ~spelling.is_in(vocabulary.ordinary_words.implode()),
        )
    )
