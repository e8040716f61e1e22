"""The terms that candidates are judged on: criteria, gate files and sets."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from piigate.errors import check_version
from piigate.files import write_text
from piigate.hashing import hash_file
from piigate.project.events import Changes
from piigate.project.manifest import Entry
from piigate.project.project import Project
from piigate.project.sets import GoldSet

SET_TERMS = ("partition", "role", "line", "labels", "generated", "optional_in_ci")
DIGESTS_VERSION = 1
DIGESTS_HEADER = "# piigate digests, version "


def current_terms(project: Project) -> dict[str, Any]:
    """One flat table, so that a change shows as the few keys that it touches."""
    terms = dict(_flatten("criteria", msgspec.to_builtins(project.criteria)))
    settings = project.gates / "pytest.ini"  # with it, a conftest.py above is the repository's own
    first = settings if settings.is_file() else project.root / "conftest.py"
    for file in [first, *sorted(project.gates.rglob("*.py"))]:
        if file.is_file():
            terms[file.relative_to(project.root).as_posix()] = hash_file(file)[:16]
    for name, gold in project.sets.items():
        terms |= set_terms(name, gold.entry)
    return terms


def set_terms(name: str, entry: Entry) -> dict[str, Any]:
    """A set that judges no detector may change its contents freely."""
    if entry.role == "analysis":
        return {}
    fields = {key: getattr(entry, key) or None for key in SET_TERMS}
    if entry.stage:
        fields |= {"documents": entry.documents, "sha256": entry.sha256[:16]}
    return dict(_flatten(f"sets/{name}/", fields, ""))


def difference(before: Mapping[str, Any], after: Mapping[str, Any]) -> Changes:
    pairs = {key: (before.get(key), after.get(key)) for key in {**before, **after}}
    return {key: (old, new) for key, (old, new) in pairs.items() if old != new}


def unrecorded(project: Project) -> Changes:
    return difference(project.ledger.terms, current_terms(project))


def describe(changes: Changes) -> list[str]:
    def show(value: Any) -> str:
        return "(absent)" if value is None else json.dumps(value, ensure_ascii=False)

    return [f"{key}: {show(old)} -> {show(new)}" for key, (old, new) in changes.items()]


def recorded_digests(project: Project, name: str) -> list[str]:
    """A set's documents when the ledger last recorded it. They tell additions from corrections."""
    path = project.digests / f"{name}.txt"
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    header, *digests = text.splitlines() or [""]
    if not (match := re.fullmatch(f"{DIGESTS_HEADER}([0-9]{{1,9}})", header)):
        return []
    check_version(int(match[1]), DIGESTS_VERSION, path)
    return digests


def record_digests(project: Project, gold: GoldSet) -> None:
    if gold.entry.stage:
        write_digests(project, gold.name, gold.digests)


def write_digests(project: Project, name: str, digests: list[str]) -> None:
    lines = [f"{DIGESTS_HEADER}{DIGESTS_VERSION}", *sorted(digests), ""]
    write_text(project.digests / f"{name}.txt", "\n".join(lines))


def prune_digests(project: Project) -> None:
    """Call this while holding the project's lock: `add` writes digests before the manifest."""
    for file in list(project.digests.glob("*.txt")):
        if file.stem not in project.sets:
            file.unlink()


def _flatten(key: str, value: Any, joint: str = ".") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _flatten(f"{key}{joint}{name}", part)
    elif value is not None:
        yield key, list(value) if isinstance(value, tuple) else value
