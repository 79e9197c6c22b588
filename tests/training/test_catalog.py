"""The catalog names its code in strings, which no import would check."""

import pytest

from blackgram import sql
from blackgram.settings.arms import ARMS
from blackgram.settings.encoders import BASELINES, ENCODERS, KINDS
from blackgram.settings.implementations import implementation
from blackgram.settings.metrics import METRICS
from blackgram.training.encoders.base import Encoder, encoder_class
from blackgram.training.encoders.sna import SIZES
from blackgram.training.evaluation import measures
from blackgram.training.models.registry import load_model


@pytest.mark.parametrize("arm", ARMS.values(), ids=ARMS)
def test_an_arm_has_its_query_and_its_rewriter(arm):
    assert arm.cuts is None or "select" in sql.text(arm.cuts)
    assert arm.rewriter is None or isinstance(implementation(arm.rewriter), type)


@pytest.mark.parametrize("name", METRICS)
def test_a_metric_has_its_function(name):
    assert callable(getattr(measures, name))


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_has_its_class(kind):
    assert issubclass(encoder_class(kind), Encoder) and encoder_class(kind).kind == kind


@pytest.mark.parametrize("name", ENCODERS)
def test_an_encoder_is_of_a_known_kind(name):
    assert ENCODERS[name].kind in KINDS
    assert (name in SIZES) == (ENCODERS[name].kind == "sna")


@pytest.mark.parametrize("name", BASELINES)
def test_a_baseline_loads_under_its_name(name):
    assert load_model(name).name == name
