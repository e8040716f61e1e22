"""Bringing a project that piigate 0.3 stored up to date, before a command writes to it."""

import shutil
from pathlib import Path

from msgspec import structs

from piigate.errors import InputError
from piigate.files import atomic_write
from piigate.progress import Progress, silent
from piigate.project.events import Amendment
from piigate.project.manifest import write_manifest
from piigate.project.project import Project
from piigate.project.registry import set_ignored
from piigate.project.rekeying import Conversion, Rekeying
from piigate.project.sets import GoldSet

# Git keeps both sides' lines of these files, and the gates then check what the merge means.
MERGED = (
    ".gitignore",
    "reports/ledger.jsonl",
    "fixtures/manifest.toml",
    "fixtures/digests/**",
    "fixtures/predictions/**",
)
HISTORY = (
    "Earlier commits still hold plain hashes of these sets, from which short documents (names, "
    "dates, ages, table cells) can be guessed. If others can read the repository, rewrite its "
    "history or start a new one."
)


def unkeyed(project: Project) -> list[GoldSet]:
    return [g for g in project.sets.values() if g.entry.is_private and not g.entry.secret]


def upgrade(root: Path, progress: Progress = silent) -> str | None:
    """Key the hashes of each private set that is at hand. Returns what its owner must know."""
    project = Project(root, progress)
    _add_merge_rules(project)
    if all(gold.absent for gold in unkeyed(project)):
        return None
    project = Project(root, progress)
    with project.lock():
        if not (sets := [gold for gold in unkeyed(project) if _is_whole(gold)]):
            return None
        keyed = {gold.name: gold.under(project.provide_secret(gold.path)) for gold in sets}
        secrets = {gold.secret.path: gold.secret for gold in keyed.values() if gold.secret}
        set_ignored(project, list(secrets), True)
        conversions: dict[str, Conversion | None] = dict.fromkeys(_dropped(project))
        conversions |= {old.name: Conversion(project, old, keyed[old.name]) for old in sets}
        Rekeying(project, conversions, next(iter(secrets.values()))).run()
        entries = {name: gold.entry for name, gold in project.sets.items()}
        needed = list(secrets)
        for old in sets:
            entries[old.name] = keyed[old.name].entry
            if copy := _rename_copy(old, keyed[old.name]):
                entries[old.name] = structs.replace(entries[old.name], path=copy.name)
                needed.append(copy)
        write_manifest(project.manifest_path, entries)
    return (
        f"The hashes of the private sets {', '.join(keyed)} are now keyed with a secret. Commit "
        f"the changed files. Wherever the gates read these sets, put beside them: "
        f"{', '.join(map(str, needed))}\n{HISTORY}"
    )


def _is_whole(gold: GoldSet) -> bool:
    """An edited set is keyed when it is added again."""
    try:
        return not gold.mismatch
    except InputError:
        return False


def _dropped(project: Project) -> set[str]:
    """The sets that only the ledger still knows. Any of them may have been private."""
    amendments = (event for event in project.ledger.events if isinstance(event, Amendment))
    keys = (key for event in amendments for key in event.changes if key.startswith("sets/"))
    recorded = {key.split("/")[1] for key in project.ledger.terms if key.startswith("sets/")}
    return {key.split("/")[1] for key in keys} - recorded - project.sets.keys()


def _rename_copy(old: GoldSet, new: GoldSet) -> Path | None:
    """`add` named its copy by the plain hash. The old file stays, for other branches."""
    if old.entry.path != f"{old.name}-{old.sha256[:12]}.jsonl" or not new.secret:
        return None
    path = new.secret.path.with_name(f"{new.name}-{new.sha256[:12]}.jsonl")
    with old.path.open("rb") as contents, atomic_write(path) as copy:
        shutil.copyfileobj(contents, copy)
    return path


def _add_merge_rules(project: Project) -> None:
    path = project.root / ".gitattributes"
    before = path.read_bytes() if path.exists() else b""
    rules = (f"{pattern} merge=union".encode() for pattern in MERGED)
    if missing := [rule for rule in rules if rule not in before.splitlines()]:
        with atomic_write(path) as output:
            output.writelines(line + b"\n" for line in [*before.splitlines(), *missing])
