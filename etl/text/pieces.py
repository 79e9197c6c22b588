"""The tokens of a piece, which is a run of text and the white space after it."""

import threading
from functools import cache

import polars as pl

from .normal_forms import in_form
from .token_kinds import cut_at_hidden_ends, kinds_of
from .tokenizer import LONGEST_CHUNK, SPACE, chunk_tokenizer

SPACE_CHARACTERS = "".join(filter(str.isspace, map(chr, range(0x3001))))
LINE_BREAK = r"\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]"
MOST_CACHED_TOKENS = 500_000
_SPACED_CHUNK = rf"[^{SPACE}]{{1,{LONGEST_CHUNK}}}[{SPACE}]*"


class PieceTokenizer:
    """Describes each piece once, in a cache that lasts across batches."""

    def __init__(self, lang: str, rules: int) -> None:
        self._lang, self._rules = lang, rules
        self._lock = threading.Lock()
        self._cached: pl.DataFrame | None = None

    def tokens_of(self, pieces: pl.Series) -> pl.DataFrame:
        """A row for each token of these distinct pieces. A piece's rows are together, in order.

        `piece` is its index, `token` has composed accents, and `width` is its length as written.
        It takes up `n_bytes`, of which `space_bytes` are the white space after it.
        """
        asked = pl.DataFrame({"text": pieces}).with_row_index("piece")
        cached, found = self._cached, []
        if cached is not None:
            found.append(cached.join(asked, on="text", maintain_order="left"))
            asked = asked.filter(~pl.col("piece").is_in(found[0]["piece"].implode()))
        if asked.height:
            new = self._described(asked)
            self._remember(new.drop("piece"))
            found.append(new)
        return pl.concat(found, how="diagonal", rechunk=True).drop("text")

    def _remember(self, new: pl.DataFrame) -> None:
        with self._lock:
            if self._cached is None or self._cached.height > MOST_CACHED_TOKENS:
                self._cached = new
            else:  # another thread may have met some of them too
                unknown = new.join(self._cached, on="text", how="anti", maintain_order="left")
                self._cached = pl.concat([self._cached, unknown])

    def _described(self, pieces: pl.DataFrame) -> pl.DataFrame:
        token, space = pl.col("token"), pl.col("space")
        tokens = self._split(pieces)
        kinds = kinds_of(tokens["token"].unique(), self._lang, self._rules)
        breaks = space.str.count_matches(LINE_BREAK) + space.str.count_matches(
            "\u2029", literal=True
        )
        return (
            tokens.join(kinds, on="token", maintain_order="left")
            .with_columns(
                pl.col("width").cast(pl.UInt16),
                number=token.str.strip_suffix(".").cast(pl.Int16, strict=False).fill_null(0),
                space_bytes=space.str.len_bytes(),
                breaks=breaks.clip(upper_bound=2).cast(pl.UInt8),
            )
            .drop("space")
        )

    def _split(self, pieces: pl.DataFrame) -> pl.DataFrame:
        chunk, token, spaced = pl.col("chunk"), pl.col("token"), pl.col("spaced")
        is_decomposed = pl.col("is_decomposed")
        chunks = (
            pieces.with_columns(spaced=pl.col("text").str.extract_all(_SPACED_CHUNK))
            .explode("spaced")
            .with_columns(chunk=spaced.str.strip_chars_end(SPACE_CHARACTERS))
        )
        if self._rules > 1:
            chunks = cut_at_hidden_ends(chunks)
        chunks = chunks.with_columns(is_decomposed=chunk == in_form(chunk, "NFD"))
        # spaCy's rules do not know combining accents, so it is shown the composed form.
        shown = chunks.select(pl.when(is_decomposed).then(in_form(chunk, "NFC")).otherwise(chunk))
        tokens = chunk_tokenizer(self._lang).split(shown.to_series())
        width = pl.when(is_decomposed).then(in_form(token, "NFD")).otherwise(token).str.len_chars()
        first = pl.col("owner").ne_missing(pl.col("owner").shift(1))
        last = first.shift(-1, fill_value=True)
        before = pl.col("width").cum_sum() - pl.col("width")
        # Taken as a difference, so that a chunk's tokens add up to it whatever its accents are.
        left = pl.col("left")
        return (
            tokens.hstack(chunks[tokens["owner"]])
            .with_columns(width=width)
            .with_columns(start=before - pl.when(first).then(before).forward_fill())
            .with_columns(left=spaced.str.slice(pl.col("start")).str.len_bytes(), last=last)
            .select(
                "piece",
                "text",
                "width",
                token=in_form(token, "NFC"),
                n_bytes=left - pl.when("last").then(0).otherwise(left.shift(-1)),
                space=pl.when("last").then(spaced.str.strip_prefix(chunk)).fill_null(""),
            )
        )


@cache
def piece_tokenizer(lang: str, rules: int) -> PieceTokenizer:
    return PieceTokenizer(lang, rules)
