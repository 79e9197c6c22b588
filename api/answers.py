"""Answers about your own texts. `model` is a trained model's name or folder, or a baseline.

With no model, `attribute` and `verify` use the best method that needs no training.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ..errors import BlackgramError
from ..files import user_path
from ..notices import Notices
from ..settings import resolved
from ..settings.answers import (
    AttributeSettings,
    ClassifierSettings,
    EmbedSettings,
    VerifySettings,
    with_its_set,
)
from ..settings.encoders import BEST_BASELINE
from ..settings.training import OnDevice
from .base import Base, flat, with_settings

if TYPE_CHECKING:
    from ..answers.attribute.attribution import Attribution
    from ..answers.attribute.pan import PanResult
    from ..answers.cases import Case
    from ..answers.embedding import Embeddings
    from ..answers.sources import Reader, Sources
    from ..answers.verify.pairs import Records, VerificationScores
    from ..answers.verify.verification import Verification
    from ..etl.readers import Source
    from ..reports.destination import Destination
    from ..training.data.texts import StyleModel


class AnswerMethods(Base):
    @with_settings
    def embed(
        self,
        model: str | Path,
        *sources: "Source",
        out: str | Path | None = None,
        **settings: Unpack[EmbedSettings],
    ) -> "Embeddings":
        """Each text's style vector, in the result or, given `out`, in that file."""
        from ..answers import embedding, outputs
        from ..answers.sources import Reader
        from ..training.models.registry import load_model

        chosen = resolved(EmbedSettings, settings)
        path = None if out is None else outputs.target(out, self._warehouse, *sources)
        loaded = load_model(model, self._warehouse, chosen["device"])
        reader = Reader(self._warehouse)
        batches = reader.numbered(flat(sources), chosen)
        return embedding.embed(
            loaded, batches, path, chosen["lang"], reader.notices, self._progress
        )

    @with_settings
    def attribute(
        self,
        model: str | Path | None = None,
        known: "Sources | None" = None,
        unknown: "Sources | None" = None,
        *,
        out: str | Path | None = None,
        html: str | Path | None = None,
        figures: str | Path | None = None,
        **settings: Unpack[AttributeSettings],
    ) -> "Attribution":
        """The known authors, or the `top` ones, ranked with probabilities for each unknown text.

        `where` selects among the known rows, and `unknown_where` among the unknown. `html` is a
        report, and `figures` a folder for its pictures and tables. `name` keeps it as a case.
        """
        from ..answers import outputs
        from ..answers.attribute import attribution
        from ..answers.sources import Reader
        from ..etl.output.table_files import write_table

        if known is None or unknown is None:
            raise BlackgramError(
                "Attribution takes known and unknown texts.\nGive known= and unknown=."
            )
        chosen = with_its_set(resolved(AttributeSettings, settings), is_usually_open=True)
        path = None if out is None else outputs.target(out, self._warehouse, known, unknown)
        destination = self._destination("attribution", html, figures, path, known, unknown)
        loaded = self._model(model, chosen)
        reader, sources = Reader(self._warehouse), {"known": known, "unknown": unknown}
        texts = (
            reader.labelled("known", known, chosen),
            reader.unlabelled("unknown", unknown, chosen),
        )
        case = self._case("attribute", model, sources, settings, reader)
        found = attribution.attribute(loaded, *texts, chosen, reader.notices, self._progress)
        if case:
            results = {"attributions": found.intervals, "answer_reasons": found.reasons}
            case.keep(loaded.description, found.warnings, **results)
            found = replace(found, command=case.command)
        if destination:
            from ..reports.attribution import page_values, pictures

            destination.write(pictures(found), **page_values(found))
        if path is not None:
            write_table(path, [found.rows.to_arrow()])
        return found

    @with_settings
    def attribute_pan(
        self,
        model: str | Path | None,
        folder: str | Path,
        out: str | Path,
        **settings: Unpack[ClassifierSettings],
    ) -> "PanResult":
        """Answer a PAN collection's problems in the folder `out`, and score those with truth."""
        from ..answers.attribute.pan import attribute_collection

        # Its unknown texts are on another topic by design, and all were saved in one way.
        for_pan = {
            "ngrams": True if model in (None, BEST_BASELINE) else None,
            "keep_typography": True,
        }
        chosen = with_its_set(
            resolved(ClassifierSettings, settings, for_pan), is_usually_open=False
        )
        paths = user_path(folder), user_path(out)
        return attribute_collection(self._model(model, chosen), *paths, chosen, self._progress)

    @with_settings
    def verify(
        self,
        model: str | Path | None = None,
        pairs: "Records | Iterable[Sequence[str]] | None" = None,
        *,
        out: str | Path | None = None,
        truth: "Records | None" = None,
        calibrate_on: "Sources | None" = None,
        known: "Sources | None" = None,
        unknown: "Sources | None" = None,
        pan: str | Path | None = None,
        html: str | Path | None = None,
        figures: str | Path | None = None,
        **settings: Unpack[VerifySettings],
    ) -> "Verification":
        """The probability, from even odds, that one author wrote both texts of each pair.

        In place of `pairs`, give one suspect's `known` texts and an `unknown` one, or a folder of
        `pan` problems. `group_by` and the reading settings are for `calibrate_on`.
        """
        from ..answers import outputs
        from ..answers.sources import Reader
        from ..answers.verify import calibration, suspect, verification
        from ..answers.verify.pairs import cases_of, check_ids, pairs_of, read_truth, score
        from ..answers.verify.pan import TRUTH, cases_in

        is_suspect = known is not None or unknown is not None
        if [pairs is not None, pan is not None, is_suspect].count(True) != 1 or (
            (known is None) != (unknown is None)
        ):
            raise BlackgramError(
                "Verification takes pairs of texts, one suspect, or PAN's problems.\n"
                "Give pairs=, or both known= and unknown=, or pan=."
            )
        chosen = resolved(VerifySettings, settings)
        if not is_suspect and (chosen["known_where"] or chosen["unknown_where"]):
            raise BlackgramError(
                "--known-where and --unknown-where are for one suspect.\nLeave them out for pairs."
            )
        if pan is not None and chosen["name"]:
            raise BlackgramError("PAN's problems are not kept as a case.\nLeave out --name.")
        reader, asked = Reader(self._warehouse), {}
        if pan is not None:
            cases = cases_in(folder := user_path(pan), chosen["encoding"])
            truth = folder / TRUTH if truth is None and (folder / TRUTH).exists() else truth
        elif pairs is not None:
            cases = cases_of(asked := pairs_of(pairs, reader))
        else:
            cases = suspect.case_of(known, unknown, reader, chosen)
        inputs = pairs, truth, calibrate_on, known, unknown, pan
        target = outputs.answers_target if pan is None else outputs.pan_target
        path = None if out is None else target(out, self._warehouse, *inputs)
        destination = self._destination("verification", html, figures, path, *inputs)
        if true := None if truth is None else read_truth(truth):
            check_ids(cases["case"], true, reader.notices)
        loaded = self._model(model, chosen)
        others = calibration.chosen_texts(loaded, calibrate_on, reader, chosen, pairs is None)
        sources = {"pairs": pairs, "known": known, "unknown": unknown, "calibration": calibrate_on}
        case = self._case("verify", model, sources, settings, reader)
        found = verification.verify(
            loaded, cases, others or self._warehouse, chosen, reader.notices, self._progress
        )
        answers = dict(zip(asked or found.rows["id"], found.rows["value"], strict=True))
        found = replace(found, scores=score(answers, true) if true else None)
        if case:
            results = {"verifications": found.evidence, "answer_reasons": found.reasons}
            case.keep(loaded.description, found.warnings, **results)
            found = replace(found, command=case.command)
        if destination:
            from ..reports.verification import page_values, pictures

            destination.write(pictures(found), **page_values(found))
        if path is not None:
            outputs.write_answers(path, answers)
        return found

    def score_answers(self, answers: "Records", truth: "Records") -> "VerificationScores":
        """PAN's measures of any system's answers. A pair with no answer counts as an abstention."""
        from ..answers.verify.pairs import check_ids, read_answers, read_truth, score

        given, true = read_answers(answers), read_truth(truth)
        check_ids(given, true, Notices())
        return score(given, true)

    def _case(
        self, kind: str, model: str | Path | None, sources: Any, given: Any, reader: "Reader"
    ) -> "Case | None":
        from ..answers.cases import Case

        if given.get("name") is None:
            return None
        return Case.opened(kind, model or BEST_BASELINE, sources, given, reader)

    def _destination(
        self,
        report: str,
        html: str | Path | None,
        figures: str | Path | None,
        out: Path | None,
        *inputs: Any,
    ) -> "Destination | None":
        if html is None and figures is None:
            return None
        from ..answers.sources import as_list
        from ..reports.destination import Destination

        sources = [one for given in inputs for one in as_list(given)]
        return Destination.checked(report, html, figures, self._warehouse, sources, out)

    def _model(self, model: str | Path | None, settings: OnDevice) -> "StyleModel":
        from ..training.models.registry import load_model

        named = BEST_BASELINE if model is None else model
        return load_model(named, self._warehouse, settings["device"], as_given=True)
