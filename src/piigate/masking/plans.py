"""A plan: what to do with each column and label, as a TOML file that a person edits and keeps."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from piigate.errors import InputError, check_version, located
from piigate.files import read_text
from piigate.labels import KNOWN_LABELS
from piigate.masking.lists import read_list
from piigate.masking.styles import STYLES
from piigate.tables.decisions import DROP, KEEP, TEXT, Decision
from piigate.translation import translate

VERSION = 1
_COLUMNS_LINE = re.compile(r"^[ \t]*\[[ \t]*columns[ \t]*\].*\n", re.MULTILINE)
_COMMENT = re.compile(r"(?:^|(?<=  ))# +(?!\w+ = )(.+)", re.MULTILINE)  # but not an example
_TEMPLATE = """\
# A masking plan. Edit it, keep it, and use it with: piigate mask INPUT --plan THIS_FILE
version = {version}

# How values are replaced: tag, number, fill, pseudonym or fake.
style = "tag"
# fill = "***"
# person_column = "患者ID"  # tells whose dates a row holds, for the style shift

# Terms to hide wherever they stand, and terms to leave readable. Put people's names in a file,
# so that this plan holds none. Paths start from the plan's folder.
always = []
never = []
always_files = {always_files}
never_files = {never_files}

# For each column, one of:
#   a label  hide every value: {labels}
#   "text"   free text; hide what the detector finds in it
#   "keep"   not personal; a value unlike the others is still read
#   "drop"   remove every value
[columns]
{columns}
# A label's own style: any of those above, generalize (AGE, DATE, ADDRESS, REGION) or shift (DATE).
[styles]
# PERSON = "pseudonym"
# AGE = "generalize"

# Labels of your own, each a "direct" or a "quasi" identifier.
[labels]
# ROOM = "quasi"

# Regular expressions to hide under a label, in every column and text.
[patterns]
# ID = ['S-[0-9]{{5}}']
"""


class Plan(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The fields of a plan's file, which docs/plans.md explains. Its `repr` shows none."""

    version: int = VERSION
    style: str = "tag"
    fill: str | None = None
    person_column: str | None = None
    always: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    always_files: tuple[str, ...] = ()
    never_files: tuple[str, ...] = ()
    columns: dict[str, str] = {}
    styles: dict[str, str] = {}
    labels: dict[str, Literal["direct", "quasi"]] = {}
    patterns: dict[str, str | tuple[str, ...]] = {}

    def __repr__(self) -> str:
        return f"<Plan of {len(self.columns)} columns>"

    @property
    def own_labels(self) -> dict[str, str]:
        """Each with its group. A pattern's label counts as direct unless it is declared."""
        groups: dict[str, str] = {**dict.fromkeys(self.patterns, "direct"), **self.labels}
        return {label: group for label, group in groups.items() if label not in KNOWN_LABELS}

    def check_labels(self, detector_labels: Iterable[str]) -> None:
        """Refuse a misspelt label, which would get a style that was not meant."""
        known = [*dict.fromkeys([*KNOWN_LABELS, *self.own_labels, *detector_labels])]
        labels = ", ".join(known)
        for column, action in self.columns.items():
            if action not in (KEEP, TEXT, DROP, *known):
                raise InputError(
                    f"the plan gives the column {column!r} the unknown action {action!r}. Write "
                    f"keep, text, drop, or a label ({labels}); declare your own under [labels]."
                )
        for label, name in self.styles.items():
            if label not in known:
                raise InputError(f"the plan's [styles] has {label!r}; the labels are {labels}")
            suited = [other for other, style in STYLES.items() if label in (style.labels or known)]
            if name not in suited:
                styles = ", ".join(suited)
                raise InputError(f"the plan gives {label} the style {name!r}; choose from {styles}")


PlanSpec = str | os.PathLike[str] | Plan | None


def read_plan(spec: PlanSpec) -> Plan | None:
    """The plan in a file, with the terms of its lists' files added to `always` and `never`."""
    if spec is None or isinstance(spec, Plan):
        return spec
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"a plan is the path of a TOML file, not a {type(spec).__name__}")
    path = Path(spec)
    plan = parsed(read_text(path), path)

    def files(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(str(path.parent / name) for name in names)

    def terms(names: Sequence[str]) -> list[str]:
        return [term for name in files(names) for term in read_list(Path(name))]

    return msgspec.structs.replace(
        plan,
        always=(*plan.always, *terms(plan.always_files)),
        never=(*plan.never, *terms(plan.never_files)),
        always_files=files(plan.always_files),
        never_files=files(plan.never_files),
    )


def parsed(text: str, path: Path) -> Plan:
    try:
        fields = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line ([0-9]+)", str(error))  # the rest may quote a term
        line = place[1] if place else text.count("\n")
        raise InputError(
            f"{path}, line {line}: this is not valid TOML. Put each heading and value in straight "
            "quotes, a pattern in single ones, use half-width spaces, and give each column once."
        ) from None
    check_version(fields.get("version"), VERSION, path)
    with located(path):
        try:
            return msgspec.convert(fields, Plan)
        except msgspec.ValidationError as error:
            raise InputError(str(error).replace("`$.", "`")) from None


def plan_text(
    decisions: Iterable[Decision], lists: Mapping[str, Sequence[str]], language: str = "en"
) -> str:
    """A new plan. `lists` has the paths of `always_files` and `never_files`."""
    template = _COMMENT.sub(
        lambda comment: comment[0].replace(comment[1], translate(language, comment[1])), _TEMPLATE
    )
    return template.format(
        version=VERSION,
        labels=" ".join(KNOWN_LABELS),
        columns="".join(_column_line(decision, language) for decision in decisions),
        **{name: f"[{', '.join(map(_quoted, paths))}]" for name, paths in lists.items()},
    )


def with_columns(text: str, decisions: Iterable[Decision], language: str = "en") -> str:
    """A plan with more columns, and its edits and comments as they were."""
    lines = "".join(_column_line(decision, language) for decision in decisions)
    if heading := _COLUMNS_LINE.search(text):
        return text[: heading.end()] + lines + text[heading.end() :]
    return f"{text}\n[columns]\n{lines}"


def _column_line(decision: Decision, language: str) -> str:
    why = "IN DOUBT, so check it: by {reason}" if decision.in_doubt else "by {reason}"
    comment = translate(language, why, reason=translate(language, decision.reason))
    return f"{_quoted(decision.name)} = {_quoted(decision.action)}  # {comment}\n"


def _quoted(text: str) -> str:
    """JSON's strings are TOML's too, once DEL is escaped."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")
