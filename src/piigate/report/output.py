"""The report's files, and whether those on disk are up to date."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
import orjson

from piigate.errors import InputError, check_version
from piigate.files import read_text, write_text
from piigate.gating.runner import reason
from piigate.hashing import hash_file, hash_value
from piigate.project import terms
from piigate.project.manifest import Stage
from piigate.report import inputs, sections
from piigate.report.blocks import Chart, Group, charts_in
from piigate.report.charts import svg
from piigate.report.evidence import Evidence
from piigate.report.markdown import FIGURES, markdown
from piigate.report.page import page
from piigate.report.spans import browser_data
from piigate.report.verdicts import Verdict
from piigate.report.wording import Wording

VERSION = 1
_OPENING = 1000  # characters, within which each file names itself
STAMP = re.compile(r"<!-- piigate report (\d+); inputs (\w+); absent \[(.*)\] -->")


@dataclass
class Report:
    evidence: Evidence
    folder: Path
    language: str = "en"

    @cached_property
    def say(self) -> Wording:
        return Wording(self.language)

    def path(self, name: str) -> Path:
        """`report.md`, or `report.ja.md`."""
        stem, _, suffix = name.rpartition(".")
        return self.folder / f"{self._tagged(stem)}.{suffix}"

    def write(self, *, show_text: bool = False) -> list[Path]:
        """Only the page quotes documents."""
        evidence, say = self.evidence, self.say
        earlier = self._written_markdown()
        self._refuse_foreign_files()
        drawn: dict[str, str] = {}

        def draw(chart: Chart) -> str:
            if chart.name not in drawn:
                drawn[chart.name] = svg(chart)
            return drawn[chart.name]

        spans = browser_data(evidence, say, show_text=show_text)
        private = show_text and not all(g.entry.shareable for g in evidence.project.judging())
        texts = {
            "report.html": page(self._title, self._sections, spans, draw, say, private=private),
            "report.md": self.markdown,
            "summary.md": markdown(self._title, sections.summary(evidence, say)),
            "report.json": orjson.dumps(self._record, option=orjson.OPT_APPEND_NEWLINE).decode(),
        }
        figures = {self._figure(chart): draw(chart) for chart in charts_in(self._sections)}
        for path, text in (figures | {self.path(name): t for name, t in texts.items()}).items():
            write_text(path, text)
        for path in set((self.folder / FIGURES).glob("*.svg")) - figures.keys():
            if f"/{quote(path.name)})" in earlier:  # a figure of the report that this one replaces
                path.unlink()
        return [self.path(name) for name in texts]

    def staleness(self) -> str | None:
        """Why the Markdown on disk is out of date, if it is.

        Without a set that it was made with, only the hash of its inputs can be compared.
        """
        written = self._written_markdown()
        if not (stamp := STAMP.match(written)):
            return "it is missing"
        if stamp[2] != self._inputs:
            return "predictions, sets, criteria or the ledger have changed"
        absent, lacked = set(self.evidence.absent), set(stamp[3].split())
        if absent > lacked:
            return None
        if written != self.markdown:
            return "its text is not what this project now gives"
        for chart in charts_in(self._sections):
            path = self._figure(chart)
            if not path.exists() or chart.digest not in read_text(path):
                return f"{FIGURES}/{path.name} is missing or shows other figures"
        return None

    def _refuse_foreign_files(self) -> None:
        """Other tools write files of the same names, as pytest-html does."""
        title = re.escape(self._title)
        openings = {
            "report.html": f".*<title>{title}</title>",
            "summary.md": f"# {title}",
            "report.json": r'{\s*"version":\s*\d+,\s*"inputs"',
        }
        for name, opening in openings.items():
            if (path := self.path(name)).exists():
                with path.open(encoding="utf-8-sig", errors="replace") as file:
                    _check_ours(path, re.match(opening, file.read(_OPENING), re.DOTALL))

    def _written_markdown(self) -> str:
        path = self.path("report.md")
        if not path.exists():
            return ""
        text = path.read_text(encoding="utf-8", errors="replace")
        stamp = _check_ours(path, STAMP.match(text))
        check_version(int(stamp[1]), VERSION, path)
        return text

    @property
    def _title(self) -> str:
        return self.say("PII detector acceptance report")

    @cached_property
    def _sections(self) -> list[Group]:
        return sections.full(self.evidence, self.say)

    @cached_property
    def markdown(self) -> str:
        absent = " ".join(self.evidence.absent)
        stamp = f"<!-- piigate report {VERSION}; inputs {self._inputs}; absent [{absent}] -->"
        return f"{stamp}\n{markdown(self._title, self._sections, self._tagged(''))}"

    @cached_property
    def _inputs(self) -> str:
        """The same on any machine, with or without the external sets."""
        project = self.evidence.project
        folders = (project.predictions, project.champions, project.snapshots)
        named = (
            project.root / name for name in (inputs.SPEED, inputs.PUBLISHED, inputs.DESCRIPTIONS)
        )
        files = [project.manifest_path, project.ledger.path, *named]
        files += [file for folder in folders for file in folder.rglob("*.txt")]
        hashes = {f.relative_to(project.root).as_posix(): hash_file(f) for f in files if f.exists()}
        detectors = dict.fromkeys(self.evidence.detectors, "")
        for name, predictor in self.evidence.predictors.items():
            with suppress(InputError):
                detectors[name] = predictor.fingerprint
        state = [terms.current_terms(project), hashes, detectors, self.evidence.options]
        return hash_value(state)[:16]

    @property
    def _record(self) -> dict[str, Any]:
        evidence = self.evidence
        return {
            "version": VERSION,
            "inputs": self._inputs,
            "absent": evidence.absent,
            "damaged": evidence.damage,
            "verdicts": [self._verdict(verdict) for verdict in evidence.verdicts],
            "tables": {name: frame.to_dict("records") for name, frame in evidence.frames.items()},
        }

    def _verdict(self, verdict: Verdict) -> dict[str, Any]:
        project, comparison = self.evidence.project, verdict.entrant.comparison
        pair = self.evidence.lineup.entrants.get(verdict.entrant)
        return {
            "detector": verdict.entrant.name,
            "baseline": comparison.baseline.name if comparison and comparison.baseline else None,
            "status": verdict.status,
            "waivers": msgspec.to_builtins(pair.waivers if pair else []),
            "stages": {str(stage): verdict.counts(stage) for stage in Stage},
            "failures": [
                {"stage": f.stage, "gate": f.gate, "case": f.case, "reason": reason(project, f)}
                for f in verdict.faults
            ],
        }

    def _figure(self, chart: Chart) -> Path:
        return self.folder / FIGURES / f"{self._tagged(chart.name)}.svg"

    def _tagged(self, stem: str) -> str:
        return stem if self.language == "en" else f"{stem}.{self.language}"


def _check_ours(path: Path, mark: re.Match[str] | None) -> re.Match[str]:
    if not mark:
        raise InputError(f"{path} was not written by piigate; move it, or use --output")
    return mark
