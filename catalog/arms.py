"""An arm is one version of a corpus's text: some sentences are cut, or words are rewritten."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Arm:
    name: str
    description: str
    cuts: str | None = None  # the .sql file that lists the sentences to cut, given a filter run
    rewriter: str | None = None  # a class like `etl.arms.documents.Rewriter`
    is_drawn: bool = False  # whether the cuts depend on the seed
    is_for_training: bool = True


_ARMS = (
    Arm("filtered", "the kept sentences", cuts="arms/filtered"),
    Arm("raw", "all the text"),
    Arm("random", "like filtered, but cut at random", cuts="arms/random", is_drawn=True),
    Arm("removed", "only what the filter took", cuts="arms/removed", is_for_training=False),
    Arm("distorted", "rare words and numbers masked", rewriter="etl.arms.distortion:Distortion"),
)
ARMS = {arm.name: arm for arm in _ARMS}
TRAINING_ARMS = tuple(arm.name for arm in _ARMS if arm.is_for_training)
