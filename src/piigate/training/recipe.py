"""A recipe: what `piigate train` trains, on what, and how."""

from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, ValidationError, convert, field

from piigate.detection.loading import BUILT_INS
from piigate.labels import KNOWN_LABELS
from piigate.project.schema import Amount, Count, Name, Share, StrictStruct, read_toml, unusable
from piigate.training.kinds import KINDS
from piigate.training.published import READERS
from piigate.training.settings import Positive, TrainingSettings

VERSION = 1


class SourceEntry(StrictStruct, frozen=True, kw_only=True):
    """A registered set, or a published corpus in the external folder."""

    set: Name | None = None
    external: str | None = None
    format: str = "piigate"
    marks: str | None = None  # a file of spans on some of its sentences; only those are used
    without: str | None = None  # a file of marks; documents with those sentences are left out
    taught: Count = 0  # characters of its text for the teacher to label, in place of its own labels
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
        if self.format not in ("piigate", *READERS):
            raise ValueError(f"`format` must be piigate or one of {', '.join(READERS)}")
        if not (self.marks or self.taught) and self.format not in ("piigate", "stockmark"):
            raise ValueError(
                f"the format {self.format} has no labels, so it needs `marks` or `taught`"
            )
        if self.lines and (self.set or self.format != "piigate"):
            raise ValueError("`lines` is for an `external` file in piigate's format")

    @property
    def name(self) -> str:
        return self.set or self.external or ""


class Recipe(StrictStruct, frozen=True, kw_only=True):
    version: int
    name: Name
    model: Literal["compact", "opf", "huggingface"] = "compact"
    base: str | None = None  # a folder or repository, in place of the published checkpoint
    start_from: str | None = None  # "compact", or a trained candidate's name
    rehearsal: Amount = 2.0  # with `start_from`: the built-in corpus, against all sources as 1
    weights: str | None = None  # a folder for the weights alone, in place of a new candidate
    teacher: str | None = None  # a detector that marks the labels that a source leaves open
    teach_open_labels: bool = True  # false keeps the teacher to the `taught` sources
    validate: Name | None = None  # a dev set, to show figures on during training
    settings: TrainingSettings = field(default_factory=TrainingSettings)
    finishing: TrainingSettings | None = None  # a second pass, which continues from the first
    sources: Annotated[tuple[SourceEntry, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        late = [source.finishing_only for source in self.sources]
        if all(late) or (any(late) and not self.finishing):
            raise ValueError("`finishing_only` needs [finishing], and other sources before it")
        if self.finishing and self.finishing.labels != self.settings.labels:
            raise ValueError("[finishing] must have the labels of [settings]")
        if self.finishing and self.settings.full and not self.finishing.full:
            raise ValueError("[finishing] needs `full = true`, as [settings] has it")
        if not self.teacher and any(source.taught for source in self.sources):
            raise ValueError("`taught` needs a `teacher`")
        if self.base is not None and self.start_from is not None:
            raise ValueError("give either `base` or `start_from`")


def read_recipe(path: Path) -> Recipe:
    stated = read_toml(path, dict[str, Any], VERSION, advice="")
    try:
        _add_source_defaults(stated, path.parent)
        _carry_labels(stated)
        recipe = convert(stated, Recipe)
        _check_keys(stated, recipe.model)
        kind, first = KINDS[recipe.model], stated.get("settings", {})
        stated["settings"] = kind.defaults(first, continues=recipe.start_from is not None) | first
        if (second := stated.get("finishing")) is not None:
            stated["finishing"] = kind.defaults(second, continues=True) | second
        return convert(stated, Recipe)
    except (ValidationError, ValueError) as error:
        raise unusable(path, error, advice="") from None


def _add_source_defaults(stated: dict[str, Any], folder: Path) -> None:
    """`source_defaults` names a file with a table of keys for each external corpus."""
    if (name := stated.pop("source_defaults", None)) is None:
        return
    shared = read_toml(folder / convert(name, str), dict[str, Any], VERSION, advice="")
    defaults = convert(shared.get("external", {}), dict[str, dict[str, Any]])
    sources = convert(stated.get("sources", []), list[dict[str, Any]])
    stated["sources"] = [defaults.get(str(s.get("external")), {}) | s for s in sources]


def _carry_labels(stated: dict[str, Any]) -> None:
    """A model that continues from a built-in one keeps its labels, as does a second pass."""
    first, second = stated.setdefault("settings", {}), stated.get("finishing")
    if isinstance(first, dict) and str(stated.get("start_from")) in BUILT_INS:
        first.setdefault("labels", KNOWN_LABELS)
    if isinstance(first, dict) and isinstance(second, dict) and "labels" in first:
        second.setdefault("labels", first["labels"])


def _check_keys(stated: dict[str, Any], model: str) -> None:
    """Refuse a key that would have no effect."""
    for table in (
        stated,
        stated.get("settings", {}),
        stated.get("finishing", {}),
        *stated["sources"],
    ):
        for name, kind in KINDS.items():
            if found := (table.keys() & kind.keys) - KINDS[model].keys:
                raise ValueError(f'`{min(found)}` is for model = "{name}", and this trains {model}')
        if table.get("full") and (found := {"rank", "tokens"} & table.keys()):
            raise ValueError(f"`{min(found)}` does not apply with `full = true`")
