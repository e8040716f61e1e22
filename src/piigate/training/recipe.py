"""A recipe: what `piigate train` trains, on what, and how."""

from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, ValidationError, convert, field

from piigate.compact.model import Shape
from piigate.labels import LABELS
from piigate.project.schema import Amount, Count, Name, Share, StrictStruct, read_toml, unusable

VERSION = 1

Positive = Annotated[float, Meta(gt=0)]

_ONLY_FOR = {"compact": {"dropout", "shape", "mine"}, "opf": {"base", "rank", "tokens", "full"}}


class Settings(StrictStruct, frozen=True, kw_only=True):
    """The defaults suit continuing from a compact model. `read_recipe` fills in OPF's."""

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
    rank: Annotated[int, Meta(ge=1)] = 64  # opf: LoRA's
    tokens: Count = 4000  # opf: how many of the commonest tokens' embeddings learn
    adapter: bool = False  # opf and huggingface: dictionary features, and a head for characters
    layers: Annotated[int, Meta(ge=1)] | None = None  # huggingface: keep only the lowest ones
    full: bool = False  # opf: every weight learns

    def __post_init__(self) -> None:
        if not self.labels or len(set(self.labels) - {"O"}) < len(self.labels):
            raise ValueError("`labels` must list one or more labels, each once, and not O")
        if unknown := self.bias.keys() - set(self.labels):
            raise ValueError(f"`bias` names {min(unknown)!r}, which is not among the labels")


class Ingredient(StrictStruct, frozen=True, kw_only=True):
    """A registered set, or a published corpus in the external folder."""

    set: Name | None = None
    external: str | None = None
    format: Literal["piigate", "stockmark", "wikinews", "jaquad", "persona-chat"] = "piigate"
    marks: str | None = None  # a file of spans on some of its sentences; only those are used
    lines: tuple[Count, Count] | None = None
    skip: tuple[str, ...] = ()  # document ids
    share: Positive = 1.0
    unannotated: tuple[str, ...] = ()
    label_map: dict[str, tuple[str, ...]] = field(default_factory=dict)
    swap: Share = 0.7
    mine: bool = False
    finishing_only: bool = False

    def __post_init__(self) -> None:
        if (self.set is None) == (self.external is None):
            raise ValueError("give either `set` or `external`")
        if self.marks and (self.set or self.skip):
            raise ValueError("`marks` is for an `external` corpus, without `skip`")
        if not self.marks and self.format not in ("piigate", "stockmark"):
            raise ValueError(f"the format {self.format} has no labels, so it needs `marks`")
        if self.lines and (self.set or self.format != "piigate"):
            raise ValueError("`lines` is for an `external` file in piigate's format")

    @property
    def name(self) -> str:
        return self.set or self.external or ""


class Recipe(StrictStruct, frozen=True, kw_only=True):
    version: int
    name: Name
    model: Literal["compact", "opf"] = "compact"
    base: str | None = None  # opf: a folder or repository, in place of the published checkpoint
    start_from: str | None = None  # "compact", or a trained candidate's name
    rehearsal: Amount = 2.0  # with `start_from`: the built-in corpus, against all sources as 1
    weights: str | None = None  # a folder for the weights alone, in place of a new candidate
    teacher: str | None = None  # a detector that marks the labels that a source leaves open
    validate: Name | None = None  # a dev set, to show figures on during training
    settings: Settings = field(default_factory=Settings)
    finishing: Settings | None = None  # a second pass, which continues from the first
    sources: Annotated[tuple[Ingredient, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        late = [source.finishing_only for source in self.sources]
        if all(late) or (any(late) and not self.finishing):
            raise ValueError("`finishing_only` needs [finishing], and other sources before it")
        if self.finishing and self.finishing.labels != self.settings.labels:
            raise ValueError("[finishing] must have the labels of [settings]")
        if self.finishing and self.settings.full and not self.finishing.full:
            raise ValueError("[finishing] needs `full = true`, as [settings] has it")
        if self.base is not None and self.start_from is not None:
            raise ValueError("give either `base` or `start_from`")


def read_recipe(path: Path) -> Recipe:
    stated = read_toml(path, dict[str, Any], VERSION, advice="")
    try:
        recipe = convert(stated, Recipe)
        _check_keys(stated, recipe.model)
        if recipe.model == "opf":
            first = stated.get("settings", {})
            stated["settings"] = _for_opf(first, continues=recipe.start_from is not None)
            if recipe.finishing:
                stated["finishing"] = _for_opf(stated["finishing"], continues=True)
        return convert(stated, Recipe)
    except (ValidationError, ValueError) as error:
        raise unusable(path, error, advice="") from None


def _check_keys(stated: dict[str, Any], model: str) -> None:
    """Refuse a key that would have no effect."""
    for table in (
        stated,
        stated.get("settings", {}),
        stated.get("finishing", {}),
        *stated["sources"],
    ):
        for kind, keys in _ONLY_FOR.items():
            if kind != model and (found := keys & table.keys()):
                raise ValueError(f'`{min(found)}` is for model = "{kind}", and this trains {model}')
        if table.get("full") and (found := {"rank", "tokens"} & table.keys()):
            raise ValueError(f"`{min(found)}` does not apply with `full = true`")


def _for_opf(stated: dict[str, Any], *, continues: bool) -> dict[str, Any]:
    defaults = {"batch_characters": 2200, "learning_rate": 0.01 if continues else 0.02}
    if stated.get("full"):  # each thread would hold its own gradient of every weight
        defaults |= {"learning_rate": 0.001, "threads": 1}
    return defaults | stated
