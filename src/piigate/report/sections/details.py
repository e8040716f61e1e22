"""Every analysis of every detector, set by set."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from piigate.analysis.experiments import CLUES
from piigate.analysis.masking import MOST_MISSES
from piigate.project import GoldSet
from piigate.project.manifest import SCORED
from piigate.report.blocks import Block, Cell, Chart, Charts, Group, Panel, Series, TableBlock, Text
from piigate.report.evidence import Evidence
from piigate.report.findings import FALSE, MISSED
from piigate.report.sections.comparison import BOTH
from piigate.report.wording import Wording, both, count, estimate, keyed, number


def section(evidence: Evidence, say: Wording) -> Group:
    folds = []
    for gold in [*evidence.sets(*SCORED), *evidence.project.analysis]:
        view = _SetView(evidence, gold, list(evidence.measured(gold)), say)
        blocks: list[Block] = []
        if damaged := [n for n in evidence.detectors if evidence.measurer.is_damaged(gold.name, n)]:
            blocks.append(Text(say("Cannot be read: {names}.", names=say.listed(damaged))))
        if view.names:
            blocks += view.analyses() if gold.entry.stage else view.experiments()
        elif not damaged:
            blocks.append(Text(say("not measured")))
        size = count(gold.entry.documents)
        title = say("{set}: {size} documents", set=gold.name, size=size)
        is_minor = bool(gold.entry.stage) and gold not in evidence.main_sets
        folds += [Group("fold", title, blocks, page_only=is_minor)] if blocks else []
    return Group("section", say("Set by set"), folds, anchor="sets")


@dataclass
class _SetView:
    evidence: Evidence
    gold: GoldSet
    names: list[str]  # of the detectors measured on it
    say: Wording

    def analyses(self) -> Iterator[Block]:
        say, labels = self.say, self.gold.labels
        if self.gold in self.evidence.main_sets:
            yield Charts(list(self._charts()))
        overall = self._rows("overall", "figure")
        yield from self._table(
            say("Overall"),
            {say(f): f for _, f in overall},
            lambda name, figure: estimate(overall[name, figure]),
            say("Direct identifiers, with 95% intervals. Over-redaction is of all labels."),
        )
        held = self._held([*labels, *self.evidence.project.scheme.named])
        yield from self._pairs(say("By label: recall / precision"), "by_label", "scope", held)
        yield from self._errors(held)
        domains = {domain: domain for _, domain in self._rows("by_domain", "domain")}
        title = say("Direct identifiers by domain: recall / precision")
        yield from self._pairs(title, "by_domain", "domain", domains)
        yield from self._model_card()
        yield from self._masking()
        yield from self._break_even()
        yield from self._confusion()

    def experiments(self) -> Iterator[Block]:
        say, clues = self.say, self._rows("clue_ablation", "clue", "figure", "scope")
        conditions = [clue for clue in CLUES if any(key[1] == clue for key in clues)]
        yield from self._table(
            say("Clue ablation: recall / precision"),
            {say(f"caption: {clue}"): clue for clue in conditions},
            lambda n, clue: both(*(clues[n, clue, f, "all"] for f in BOTH), intervals=True),
            say("The same values with a caption before them, after them, or none. Untyped."),
        )
        yield from self._table(
            say("Clue ablation: recall with the right label"),
            self._held(self.gold.labels) if conditions else {},
            lambda n, x: " / ".join(number(clues[n, c, "recall", x].value, 2) for c in conditions),
            " / ".join(say(f"caption: {clue}") for clue in conditions),
        )
        seeds = self._rows("seed_spread", "figure")
        many = max((row.seeds for row in seeds.values()), default=1) or 1
        yield from self._table(
            say("Spread over generator seeds"),
            {say(figure): figure for _, figure in seeds},
            lambda name, figure: _spread(seeds[name, figure]),
            say(
                "Direct identifiers: mean ± standard deviation and range, over {seeds} seeds of "
                "{size} documents.",
                seeds=many,
                size=count(self.gold.entry.documents / many),
            ),
        )

    def _charts(self) -> Iterator[Chart]:
        say, workflow = self.say, self.evidence.project.criteria.workflow
        pairs = self.evidence.lineup.entrants.values()
        featured = {v.predictor.name for p in pairs for v in (p.baseline, p.candidate) if v}
        names = [name for name in self.names if name in featured] or self.names

        def panel(title: str, rows: pd.DataFrame, column: str, target: float | None) -> Panel:
            values = (rows[rows.detector == name][column].round(4).tolist() for name in names)
            return Panel(title, list(map(Series, names, values)), target)

        ious, sweep = self._frame("iou_sweep"), self._frame("workflow_sweep")
        panels = [panel(say(figure), ious, figure, None) for figure in BOTH]
        title = say("Direct identifiers as matching gets stricter")
        places = ious.iou.unique().tolist()
        yield Chart(f"iou-{self.gold.name}", title, "curves", places, panels, "IoU")
        for figure, target, axis in (
            ("work saved", workflow.work_saved, say("ρ: the share of reading time that remains")),
            (
                "residual miss rate",
                workflow.residual_miss_rate,
                say("q: the share of misses caught"),
            ),
        ):
            rows = sweep[sweep.figure == figure]
            name, places = f"{figure.replace(' ', '-')}-{self.gold.name}", rows["at"].unique()
            panels = [panel("", rows, "value", target)]
            title = say("Workflow: {figure}", figure=say(figure))
            yield Chart(name, title, "curves", places.tolist(), panels, axis)

    def _errors(self, scopes: dict[str, str]) -> Iterator[TableBlock]:
        """The counts behind a judged detector's recall and precision, as links to their spans."""
        say, found = self.say, self._rows("by_label", "scope", "figure")
        for entrant, pair in self.evidence.lineup.entrants.items():
            if entrant.name not in self.names or not scopes:
                continue
            rows = []
            for heading, scope in scopes.items():
                recall, precision = (found[entrant.name, scope, figure] for figure in BOTH)
                cells = [Cell(heading), Cell(count(recall.part))]
                for kind, row in ((MISSED, recall), (FALSE, precision)):
                    errors = row.whole - row.part
                    link = pair.link(set=self.gold.name, label=scope, kind=kind) if errors else ""
                    cells.append(Cell(count(errors), link=link))
                rows.append(cells)
            headers = ["", say("spans found"), say("misses"), say("false positives")]
            yield TableBlock(say("{name}: counts by label", name=entrant.name), headers, rows)

    def _model_card(self) -> Iterator[TableBlock]:
        say, card = self.say, self._rows("model_card", "figure")
        labels: list[str] = next((row.scope.split(", ") for row in card.values()), [])
        yield from self._table(
            say("The model-card view"),
            {say(figure): figure for _, figure in card},
            lambda name, figure: estimate(card[name, figure]),
            say(
                "Counting characters forgives boundaries. Only OPF's labels count: {labels}.",
                labels=say.listed(map(say.scope, labels)),
            ),
        )

    def _masking(self) -> Iterator[TableBlock]:
        say, scheme = self.say, self.evidence.project.scheme
        misses = self._rows("misses_per_document", "misses")
        yield from self._table(
            say("Documents by the number of direct identifiers missed"),
            {str(n): n for n in range(MOST_MISSES)} | {f"{MOST_MISSES}+": MOST_MISSES},
            lambda name, n: count(misses[name, n].documents),
        )
        exposed = self._rows("exposed", "scope")
        yield from self._table(
            say("Exposed characters, of those in gold spans"),
            self._held([*scheme.direct, "direct"]),
            lambda name, scope: _fraction(exposed[name, scope]),
        )
        quasi = self._rows("quasi_coverage", "scope", "figure")
        yield from self._table(
            say("Quasi-identifier coverage"),
            self._held([*scheme.quasi, "quasi"]),
            lambda n, x: " / ".join(
                [
                    number(quasi[n, x, "recall"].value),
                    number(1 - quasi[n, x, "exposed characters"].value),
                ]
            ),
            say("Recall / the share of their characters masked under any label."),
        )
        excess = self._rows("over_redaction", "scope")
        yield from self._table(
            say("Over-redacted characters, of those predicted"),
            {say.scope(scope): scope for scope in (*self.gold.labels, "all")},
            lambda name, scope: _fraction(excess[name, scope]),
        )

    def _break_even(self) -> Iterator[TableBlock]:
        say, workflow = self.say, self.evidence.project.criteria.workflow
        points = keyed(self._frame("break_even"), "detector")
        saved, left = workflow.work_saved, workflow.residual_miss_rate
        rows = {
            say("largest ρ that saves {share} of the work", share=saved): "rho_for_target",
            say("largest ρ that saves any work"): "rho_for_any",
            say("least q that leaves {share} missed", share=left): "q_for_target",
        }
        yield from self._table(
            say("Workflow: break-even points"), rows, lambda n, x: number(getattr(points[n], x), 2)
        )

    def _confusion(self) -> Iterator[TableBlock]:
        say, spans = self.say, self._rows("confusion", "gold", "predicted")
        labels = [*self.gold.labels, ""]
        shown = [say.scope(label) if label else say("(none)") for label in labels]
        for name in (e.name for e in self.evidence.entrants if e.name in self.names):
            found = ([spans.get((name, gold, x)) for x in labels] for gold in labels)
            cells = ([count(row.spans) if row else "" for row in rows] for rows in found)
            yield TableBlock(
                say("{name}: label confusion", name=name),
                [say("gold ↓ predicted →"), *shown],
                [[label, *row] for label, row in zip(shown, cells, strict=True)],
            )

    def _pairs(
        self, title: str, frame: str, key: str, rows: dict[str, str]
    ) -> Iterator[TableBlock]:
        found = self._rows(frame, key, "figure")
        return self._table(
            title, rows, lambda n, x: both(*(found[n, x, f] for f in BOTH), intervals=True)
        )

    def _table(
        self, title: str, rows: dict[str, Any], cell: Callable[..., Cell | str], note: str = ""
    ) -> Iterator[TableBlock]:
        """A column for each detector. `rows` gives each row's heading and its key for `cell`."""
        if rows:
            cells = [[head, *(cell(n, key) for n in self.names)] for head, key in rows.items()]
            yield TableBlock(title, ["", *self.names], cells, note)

    def _held(self, scopes: Sequence[str]) -> dict[str, str]:
        select, spans = self.evidence.project.scheme.select, self.gold.entry.spans
        return {self.say.scope(scope): scope for scope in scopes if spans.keys() & select(scope)}

    def _frame(self, name: str) -> pd.DataFrame:
        frame = self.evidence.frames[name]
        return frame[frame["set"] == self.gold.name] if len(frame) else frame

    def _rows(self, name: str, *keys: str) -> dict[Any, Any]:
        return keyed(self._frame(name), "detector", *keys)


def _fraction(row: Any) -> str:
    return f"{count(row.part)} / {count(row.whole)}"


def _spread(row: Any) -> Cell:
    return Cell(f"{number(row.mean)} ± {number(row.sd)}", f"{number(row.min)}–{number(row.max)}")
