"""Registering a gold set, or a new version of one."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import structs

from piigate.errors import InputError, located
from piigate.files import atomic_write
from piigate.gold import gold_record, jsonl
from piigate.hashing import hash_value
from piigate.progress import Progress, silent, tracked
from piigate.project import champions, terms
from piigate.project.events import Amendment
from piigate.project.manifest import Entry, write_manifest
from piigate.project.project import Project
from piigate.project.rekeying import Conversion, Rekeying
from piigate.project.schema import check_new_name
from piigate.project.secret import file_name, find
from piigate.project.sets import EXTERNAL, GENERATOR_FIELDS, GoldSet

PURPOSE = ("partition", "role", "line", "labels", "optional_in_ci", "source")
AS_WRITTEN: dict[str, Any] = {
    "lines": None,
    "skip": (),
    "encoding": None,
    "where": {},
    "label_map": {},
}


@dataclass(frozen=True)
class Added:
    gold: GoldSet
    copied: bool
    needs_amendment: bool
    ignored: list[Path]  # private text inside the project, now listed in .gitignore
    has_new_secret: bool


def add_set(
    root: Path,
    file: Path,
    name: str,
    *,
    new_secret: bool = False,
    progress: Progress = silent,
    **settings: Any,
) -> Added:
    """Register `file`. `settings` are fields of `Entry`; an update keeps those not given.

    A shareable set inside the project, and a private one inside the external folder, stay where
    they are. Any other is copied there. `new_secret` allows an update without the set's secret,
    which discards every prediction on the set, the champions' too.
    """
    project = Project(root, progress)
    with project.lock():
        lost_secret = _missing_secret(project, name)
        if lost_secret and not new_secret:
            raise InputError(
                f"set {name} is keyed with {file_name(lost_secret)}, which is not here. Copy that "
                f"file to {project.external_folders[0]}, or set {EXTERNAL} to its folder. If it "
                "is lost, add --new-secret, which discards the champions' predictions on this set"
            )
        gold = measured(project, file, name, settings)
        had_secret = find(project.external_folders) is not None
        if gold.entry.is_private and not gold.secret:
            _check_external_folder(project, file)
            gold = gold.under(project.provide_secret(file))
        elif gold.secret and not gold.entry.is_private:
            gold = gold.under(None)
        gold, copied = _store(project, gold)
        ignored = _ignore_private(project, gold, file)
        if gold.entry.stage and not lost_secret:
            for champion in champions.current(project).values():
                with suppress(InputError):  # one that cannot load here is no reason to refuse
                    champion.note_standing_version(name)
        if (old := project.sets.get(name)) and old.entry.secret != gold.entry.secret:
            # If the old secret is lost, so is whatever it keyed.
            before = gold.under(find(project.external_folders, old.entry.secret or "none"))
            Rekeying(project, {name: Conversion(project, before, gold)}, gold.secret).run()
            del project.ledger
        entries = {other.name: other.entry for other in project.sets.values()}
        recorded = _record_addition(project, gold)
        write_manifest(project.manifest_path, entries | {name: gold.entry})
    return Added(
        gold,
        copied,
        needs_amendment=not recorded,
        ignored=ignored,
        has_new_secret=bool(gold.secret) and not had_secret,
    )


def measured(project: Project, file: Path, name: str, settings: dict[str, Any]) -> GoldSet:
    """The set that `add_set` would register. Nothing is written."""
    if name not in project.sets:
        check_new_name(name)
    if twin := next((n for n in project.sets if n != name and n.lower() == name.lower()), None):
        raise InputError(f"there is already a set named {twin}")
    return _measure(project, name, file, _entry(project, name, file, settings))


def _missing_secret(project: Project, name: str) -> str | None:
    """The id of a registered set's secret, if this machine does not have it."""
    secret_id = project.sets[name].entry.secret if name in project.sets else None
    return secret_id if secret_id and not find(project.external_folders, secret_id) else None


def _entry(project: Project, name: str, file: Path, settings: dict[str, Any]) -> Entry:
    kept: dict[str, Any] = {}
    if old := project.sets.get(name):
        # Another file is private until it is said to be shareable, and is read in its own way.
        same_file = old.path.resolve() == file.resolve()
        keys = [*PURPOSE, *(["shareable", "published", *AS_WRITTEN] if same_file else [])]
        kept = {key: getattr(old.entry, key) for key in keys}
        if old.entry.secret and find(project.external_folders, old.entry.secret):
            kept["secret"] = old.entry.secret
    partition = "train" if settings.get("role") == "targets" else "regression"
    with located(f"set {name}"):
        entry = Entry(**{"path": "", "partition": partition, **kept, **settings})
        if entry.line and entry.line not in project.criteria.lines:
            raise InputError(f"no line named {entry.line!r} in gates/criteria.toml")
        if entry.labels:
            labels = dict.fromkeys(x for name in entry.labels for x in project.scheme.select(name))
            entry = structs.replace(entry, labels=tuple(labels))
    return entry


def _measure(project: Project, name: str, file: Path, entry: Entry) -> GoldSet:
    if not file.exists():
        raise InputError(f"no such file or folder: {file}")
    gold = GoldSet(name, entry, file, project.scheme, project.progress, project.external_folders)
    if not gold.found:
        raise InputError(f"{file} gives no documents")
    counts = Counter(span.label for document in gold.found for span in document.spans)
    entry = structs.replace(
        entry,
        generated=any(key in d.meta for d in gold.found for key in GENERATOR_FIELDS),
        documents=len(gold.found),
        characters=sum(len(document.text) for document in gold.found),
        sha256=gold.sha256,
        spans={label: counts[label] for label in project.scheme.all if counts[label]},
    )
    if not counts and entry.stage and not entry.view.unlabelled:
        raise InputError(f"{file} holds no span. Add such text with --role negatives")
    return gold.moved(entry, file)


def _store(project: Project, gold: GoldSet) -> tuple[GoldSet, bool]:
    file = gold.path.resolve()
    folders = [project.root] if gold.entry.shareable else project.external_folders
    for folder in folders:
        if file.is_relative_to(folder) and not (
            gold.entry.shareable and file.is_relative_to(project.local)
        ):
            entry = structs.replace(gold.entry, path=file.relative_to(folder).as_posix())
            return gold.moved(entry, file), False
    if gold.entry.shareable:
        path = f"fixtures/{gold.name}.jsonl"
        old = project.sets.get(gold.name)
        if (project.root / path).exists() and not (old and old.entry.path == path):
            raise InputError(f"{path} exists and is not this set's file; choose another --name")
    else:
        _check_external_folder(project, file)
        # Named by contents: branches and projects that share the folder never overwrite a set.
        path = f"{gold.name}-{gold.sha256[:12]}.jsonl"
    with atomic_write(folders[0] / path) as output:
        documents = tracked(gold.found, gold.progress, f"copy {gold.name}", gold.entry.characters)
        for number, document in enumerate(documents):
            version = {} if number else {"piigate_version": jsonl.VERSION}
            try:
                output.write(jsonl.dump_line(gold_record(document) | version))
            except TypeError:  # orjson reads deeper nesting than it writes
                raise InputError(f"document {document.id} is nested too deeply") from None
    entry = structs.replace(gold.entry, path=path, **AS_WRITTEN)
    return gold.moved(entry, folders[0] / path), True


def _check_external_folder(project: Project, file: Path) -> None:
    """Private text is never copied to where git would see it."""
    first = project.external_folders[0]
    stays = any(file.resolve().is_relative_to(folder) for folder in project.external_folders)
    if not stays and first.is_relative_to(project.root) and not first.is_relative_to(project.local):
        raise InputError(f"the external folder {first} must lie outside the project")


def _ignore_private(project: Project, gold: GoldSet, file: Path) -> list[Path]:
    """Keep `git add .` from taking a private set's files, and let it take a shareable one's."""
    paths = [file.resolve(), gold.path]
    old = project.sets.get(gold.name)
    if old and old.path == project.fixtures / f"{gold.name}.jsonl":
        paths.append(old.path)  # the copy made while the set was shareable
    if gold.entry.shareable:
        set_ignored(project, [gold.path], False)
        return []
    return set_ignored(project, [*paths, *([gold.secret.path] if gold.secret else [])], True)


def set_ignored(project: Project, paths: list[Path], is_ignored: bool) -> list[Path]:
    """List these absolute paths in .gitignore, or take them off. Returns those that git can see."""
    patterns = {
        path: _pattern(path.relative_to(project.root))
        for path in paths
        if project.root in path.parents and not path.is_relative_to(project.local)
    }
    ignores = project.root / ".gitignore"
    before = ignores.read_bytes().splitlines() if ignores.exists() else []
    if is_ignored:
        lines = [*before, *(pattern for pattern in patterns.values() if pattern not in before)]
    else:
        lines = [line for line in before if line not in patterns.values()]
    if lines != before:
        with atomic_write(ignores) as output:
            output.writelines(line + b"\n" for line in lines)
    return list(patterns)


def _pattern(path: Path) -> bytes:
    """The gitignore pattern of this one path."""
    return os.fsencode(re.sub(r"[]\[*?\\]| $", r"\\\g<0>", f"/{path.as_posix()}"))


def _record_addition(project: Project, gold: GoldSet) -> bool:
    """Record a new set or new documents. Anything else is left for `amend`."""
    prefix = f"sets/{gold.name}/"
    before = {key: value for key, value in project.ledger.terms.items() if key.startswith(prefix)}
    changes = terms.difference(before, terms.set_terms(gold.name, gold.entry))
    if before and changes:
        digests = terms.recorded_digests(project, gold.name)
        only_grew = (
            changes.keys() <= {f"{prefix}documents", f"{prefix}sha256"}
            and hash_value(digests)[:16] == before.get(f"{prefix}sha256")
            and set(digests) <= set(gold.digests)
        )
        if not only_grew:
            return False
    if changes:
        reason = f"Add documents to {gold.name}" if before else f"Add the set {gold.name}"
        project.ledger.append(Amendment(reason=reason, changes=changes))
    terms.record_digests(project, gold)
    return True
