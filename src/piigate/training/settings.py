"""A recipe's `[settings]`."""

from typing import Annotated

from msgspec import Meta, field

from piigate.compact.model import Shape
from piigate.labels import LABELS
from piigate.project.schema import Amount, Count, Name, Share, StrictStruct

Positive = Annotated[float, Meta(gt=0)]


class TrainingSettings(StrictStruct, frozen=True, kw_only=True):
    """The defaults suit continuing from a compact model. Other kinds have their own."""

    labels: tuple[Name, ...] = LABELS
    seed: Count = 0
    steps: Annotated[int, Meta(ge=1)] = 200
    batch_characters: Annotated[int, Meta(ge=100, le=30_000)] = 8000
    learning_rate: Positive = 0.0005
    weight_decay: Amount = 0.0
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.1  # compact
    bias: dict[str, float] = field(default_factory=dict)  # added to labels' logits at the end
    threads: Annotated[int, Meta(ge=1, le=64)] = 2  # each takes a part of every batch
    vary: bool = True  # false trains on the documents exactly as they are
    shape: Shape = field(default_factory=Shape)  # compact
    rank: Annotated[int, Meta(ge=1)] = 64  # LoRA's
    tokens: Count = 4000  # opf: how many of the commonest tokens' embeddings learn
    adapter: bool = False  # opf: dictionary features, and a head for characters
    layers: Annotated[int, Meta(ge=1)] | None = None  # huggingface: keep only the lowest ones
    compact_share: Share = 0.0  # huggingface: the built-in detector's weight in each decision
    keep_lexicon: bool = False  # compact: take the shipped word vectors and lists
    full: bool = False  # opf: every weight learns

    def __post_init__(self) -> None:
        if not self.labels or len(set(self.labels) - {"O"}) < len(self.labels):
            raise ValueError("`labels` must list one or more labels, each once, and not O")
        if self.adapter and self.full:
            raise ValueError("`adapter` does not go with `full`")
        if unknown := self.bias.keys() - set(self.labels):
            raise ValueError(f"`bias` names {min(unknown)!r}, which is not among the labels")
