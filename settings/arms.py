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
    action: str | None = None  # what a verdict calls it
    preset: str | None = None  # only an experiment has such an arm, and makes its run itself


_ARMS = (
    Arm("filtered", "the cleaned text", cuts="arms/filtered", action="filtering"),
    Arm("raw", "all the text"),
    Arm(
        "random",
        "like filtered, but cut at random",
        cuts="arms/random",
        is_drawn=True,
        action="cutting at random",
    ),
    Arm("removed", "only what the filter took", cuts="arms/removed", is_for_training=False),
    Arm(
        "distorted",
        "rare words and numbers starred out",
        rewriter="etl.arms.distortion:Distortion",
        action="starring out rare words",
    ),
    Arm(
        "clean",
        "what --preset clean keeps",
        cuts="arms/filtered",
        action="the clean preset",
        preset="clean",
    ),
)
ARMS = {arm.name: arm for arm in _ARMS}
EXPORT_ARMS = tuple(arm.name for arm in _ARMS if not arm.preset)
EXPERIMENT_ARMS = tuple(arm.name for arm in _ARMS if arm.is_for_training)
TRAINING_ARMS = tuple(name for name in EXPERIMENT_ARMS if name in EXPORT_ARMS)
