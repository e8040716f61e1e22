"""What a repair may vary. Each kind of model has its own defaults for the sizes and the rate."""

from typing import Annotated, Literal

from msgspec import Meta

from piigate.project.schema import Count, StrictStruct

Weight = Annotated[float, Meta(ge=0, le=1e6)]
Several = Annotated[int, Meta(ge=1)]


class RepairSettings(StrictStruct, frozen=True, kw_only=True):
    seed: Count = 0
    steps: Several = 150  # of the first round; a residual round takes a third as many
    rounds: Count = 4  # residual ones, at most
    batch_characters: Annotated[int, Meta(ge=100, le=30_000)] = 2000
    watched_characters: Several = 30_000  # of fresh text, compared with the base after each round
    learning_rate: Annotated[float, Meta(gt=0, le=1)] = 0.001
    margin: Weight = 2.0
    positives: Weight = 1.0  # the weights of the other losses, against the margin loss as 1
    distillation: Weight = 30.0
    preservation: Weight = 1.0
    sparsity: Weight = 100.0
    distance: Literal["kl", "squared"] = "kl"
    control: bool = False  # whole target documents as they are labelled, and no protection
