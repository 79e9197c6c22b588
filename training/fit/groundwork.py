"""What is read from the whole documents before a training, and so serves every arm and seed."""

from dataclasses import replace

from ...errors import BlackgramError
from ...settings.encoders import encoder_named
from ...settings.training import USUAL_SOURCE_COLUMN, TrainSettings
from ..data.dataset import ArmFiles, Census
from ..data.texts import Sample, Texts
from ..encoders.base import Encoder, Recipe, encoder_class


class Groundwork:
    """For trainings on one corpus that differ only in their arm and seed."""

    def __init__(self) -> None:
        self._basis: object = None
        self._found: tuple[Census, Sample] | None = None

    def census_and_sample(self, files: ArmFiles, settings: TrainSettings) -> tuple[Census, Sample]:
        basis = files.whole, files.origin.corpus_fingerprint, files.origin.distortion
        if self._found is None or basis != self._basis:
            self._found = None  # one sample in memory is enough
            kind = encoder_class(encoder_named(settings["encoder"]).kind)
            census = _census(files, settings)
            sample = census.sample(files, tokens=kind.reads_tokens)
            sample = replace(sample, texts=as_learned(sample.texts, kind, settings))
            self._basis, self._found = basis, (census, sample)
        return self._found


def with_sources(files: ArmFiles, settings: TrainSettings) -> ArmFiles:
    if not encoder_named(settings["encoder"]).reads_sources:
        return files
    return replace(files, source_column=settings["source_column"] or USUAL_SOURCE_COLUMN)


def as_learned(texts: Texts, kind: type[Encoder], settings: TrainSettings) -> Texts:
    if settings["keep_typography"]:
        return texts
    return texts.with_uniform_tokens if kind.reads_tokens else texts.uniform


def _census(files: ArmFiles, settings: TrainSettings) -> Census:
    if files.source_column is None:
        return Census.of(files)
    census = Census.of(files, Recipe.author_chances)
    if (named := settings["source_column"]) and not census.n_sources:
        raise BlackgramError(
            f"No document to train on has a value in a column {named}.\n"
            "Check --source-column, or leave it out."
        )
    return census
