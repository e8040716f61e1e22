"""Rewriting every tracked hash of some sets, when their secret comes, goes or changes.

Whatever is already converted is left as it is, so a run that was stopped can be run again.
"""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from piigate.errors import InputError
from piigate.files import atomic_write, write_text
from piigate.gold import jsonl
from piigate.hashing import hash_file, hash_text, hash_value
from piigate.project import champions, terms
from piigate.project.cache import Predictions, cache_text, read_cache, write_cache, write_sealed
from piigate.project.project import Project
from piigate.project.secret import Secret
from piigate.project.sets import GoldSet

QUOTED_HASHES = re.compile(r", hash [0-9a-f]{8}; recorded ([\d,]+), [0-9a-f]{8}")  # in a refusal


def _renaming(old: list[str], new: list[str]) -> dict[str, str]:
    """From each old hash to its new one. One that is already new stays."""
    return {value: value for value in new} | dict(zip(old, new, strict=True))


class Conversion:
    """One set's hashes, as they were and as they are to be."""

    def __init__(self, project: Project, old: GoldSet, new: GoldSet) -> None:
        self.secret = new.secret
        self.keys = _renaming(old.found_keys, new.found_keys)
        held = _renaming(old.digests, new.digests)
        recorded = terms.recorded_digests(project, new.name)
        self.digests = sorted(held.get(digest) or new.keyed([digest])[0] for digest in recorded)
        before, after = (hash_value(digests)[:16] for digests in (recorded, self.digests))
        self.totals = {before: after, after: after} if recorded else {}
        self.totals |= dict.fromkeys([old.sha256[:16], new.sha256[:16]], new.sha256[:16])


class Rekeying:
    """`secret` hides the hashes that nothing checks any more: those of earlier versions."""

    def __init__(
        self, project: Project, conversions: Mapping[str, Conversion | None], secret: Secret | None
    ) -> None:
        self.project = project
        self.conversions = conversions  # None for a set that was dropped
        self.secret = secret
        self.imported: dict[Path, bytes] = {}  # the new contents of predictions files
        self.fingerprints: dict[str, str] = {}

    def run(self) -> None:
        """Call this while holding the project's lock. The caller writes the manifest, last."""
        project = self.project
        for path in project.detectors.glob("*.jsonl"):
            self._convert_imported(path)
        path = project.ledger.path
        records = [record for _, record in jsonl.read_records(path)] if path.exists() else []
        for record in records:
            self._convert_event(record)
        if records:
            write_text(path, "".join(f"{msgspec.json.encode(r).decode()}\n" for r in records))
        self._remove_replaced([record for record in records if record.get("frozen")])
        for path, contents in self.imported.items():
            with atomic_write(path) as output:
                output.write(contents)
        for name, conversion in self.conversions.items():
            if conversion and conversion.digests:
                terms.write_digests(project, name, conversion.digests)
            for path in project.predictions.glob(f"*/{name}.txt"):
                self._convert_cache(name, path)

    def _hidden(self, value: str) -> str:
        return hash_text(self.secret.keyed(value))[:16] if self.secret else value

    def _total(self, name: str, value: Any) -> Any:
        if name not in self.conversions or not isinstance(value, str):
            return value
        conversion = self.conversions[name]
        return (conversion and conversion.totals.get(value)) or self._hidden(value)

    def _predictions(self, name: str, predictions: Predictions) -> Predictions:
        """Those of documents that the set no longer holds are left out."""
        if name not in self.conversions:
            return predictions
        keys = conversion.keys if (conversion := self.conversions[name]) else {}
        return {keys[key]: spans for key, spans in predictions.items() if key in keys}

    def _fingerprint(self, detector: str, value: str) -> str:
        """That of a predictions file is a hash of its documents' keys."""
        if self.project.detectors / f"{detector}.jsonl" not in self.imported:
            return value
        return self.fingerprints.get(value) or self._hidden(value)

    def _convert_imported(self, path: Path) -> None:
        records = [record for _, record in jsonl.read_records(path)]
        changed = False
        for record in records:
            old = record.get("key") or record.get("keyed")
            if not isinstance(old, str):
                continue
            for name, conversion in self.conversions.items():
                new = conversion and conversion.keys.get(old)
                if record.get("set") == name or (new and "set" not in record):
                    field = "keyed" if self.secret else "key"
                    record.pop("key", record.pop("keyed", None))
                    record[field] = new or "stale"
                    changed = True
        if changed:
            self.imported[path] = contents = b"".join(map(jsonl.dump_line, records))
            new = hash_text(contents.decode())[:16]
            self.fingerprints |= {hash_file(path)[:16]: new, new: new}

    def _convert_event(self, record: dict[str, Any]) -> None:
        for name in self.conversions:
            if pair := record.get("changes", {}).get(f"sets/{name}/sha256"):
                pair[:] = [self._total(name, value) for value in pair]
        if "sets" in record:
            record["sets"] = {name: self._total(name, h) for name, h in record["sets"].items()}
        if "reasons" in record:
            record["reasons"] = [QUOTED_HASHES.sub(r"; recorded \1", r) for r in record["reasons"]]
        for who, field in (("detector", "fingerprint"), ("baseline", "baseline_fingerprint")):
            if field in record:
                record[field] = self._fingerprint(record[who], record[field])
        if record.get("frozen"):
            detector = record.get("detector", "")
            record["frozen"] = self._convert_champion(record["line"], detector, record["frozen"])

    def _convert_champion(self, line: str, detector: str, frozen: dict[str, str]) -> dict[str, str]:
        """Write a converted copy of its folder, and return the new hashes."""
        old = champions.folder_of(self.project, line, frozen)
        if not old.exists():
            return {name: self._total(name, value) for name, value in frozen.items()}
        files = {}
        for name, recorded in frozen.items():
            fingerprint, predictions = champions.read_frozen(old, name, recorded)
            stamp = self._fingerprint(detector, str(fingerprint))
            files[name] = cache_text(stamp, self._predictions(name, predictions))
        hashes = champions.frozen_hashes(files)
        new = champions.folder_of(self.project, line, hashes)
        for name, text in files.items():
            write_text(new / f"{name}.txt", text)
        extended = {path.name.removesuffix(".txt") for path in old.glob("later/*")}
        for name in extended & self.project.sets.keys():
            for path in champions.later_files(old, name):
                fingerprint, predictions = read_cache(path)
                stamp = self._fingerprint(detector, str(fingerprint))
                converted = self._predictions(name, predictions)
                if path.parent.name == "later":
                    write_sealed(new / "later" / path.name, stamp, converted)
                elif champions.write_later(new, name, stamp, converted).name != path.name:
                    (new / "later" / name / path.name).unlink(missing_ok=True)
            for path in (old / "later" / name).glob("*.stood"):
                write_text(new / "later" / name / path.name, "")
        return hashes

    def _remove_replaced(self, records: list[dict[str, Any]]) -> None:
        kept = {champions.folder_of(self.project, r["line"], r["frozen"]) for r in records}
        for line in {folder.parent for folder in kept}:
            for folder in set(filter(Path.is_dir, line.glob("*"))) - kept:
                shutil.rmtree(folder)

    def _convert_cache(self, name: str, path: Path) -> None:
        try:
            fingerprint, predictions = read_cache(path)
        except InputError:  # damaged, so of no use, but it may hold plain hashes
            path.unlink()
        else:
            write_cache(path, str(fingerprint), self._predictions(name, predictions))
