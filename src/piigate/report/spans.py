"""What the span browser shows. A private set's text is left out unless it is asked for.

Arrays in place of objects, and kinds as bits, keep a large page small:

- a span is three numbers in a flat list: start, end and label;
- a document is [set, id, text or null, gold spans, domain or -1];
- a finding is [document, start, end, label, kinds], with kinds as `Findings` has them.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from piigate.gating.outcomes import GateOutcome
from piigate.project import GoldSet
from piigate.report import failures
from piigate.report.evidence import Evidence
from piigate.report.findings import BITS, KINDS, WORSE, Findings, findings_on
from piigate.report.pairs import Pair, SetPair
from piigate.report.wording import Wording
from piigate.scoring import Scores
from piigate.spans import Document, Span

Row = list[Any]


def browser_data(evidence: Evidence, say: Wording, *, show_text: bool) -> dict[str, Any]:
    scheme = evidence.project.scheme
    documents = _Documents(evidence, show_text)
    faults: dict[Pair | None, list[GateOutcome]] = {
        evidence.lineup.entrants.get(verdict.entrant): failures.worst_first(verdict.faults, scheme)
        for verdict in evidence.verdicts
    }
    pairs = [_pair(pair, faults.get(pair, []), documents, say) for pair in evidence.lineup.pairs]
    return {
        "sets": [_choice(name, name) for name in documents.sets],
        "domains": [_choice(name, name) for name in documents.domains],
        "scopes": [_choice(name, say.scope(name)) for name in (*scheme.all, *scheme.named)],
        "labelCount": len(scheme.all),
        "kinds": [_choice(kind, say(kind)) for kind in KINDS],
        "documents": documents.rows,
        "pairs": pairs,
    }


def _choice(key: str, name: str) -> dict[str, Any]:
    """An entry of a menu. Its key stands in links, and is the same in every language."""
    return {"key": key, "name": name}


class _Documents:
    """Those that hold a finding. Each is stored once, whatever number of pairs shows it."""

    def __init__(self, evidence: Evidence, show_text: bool) -> None:
        self.scheme = evidence.project.scheme
        self.show_text = show_text
        self.labels = {label: number for number, label in enumerate(self.scheme.all)}
        self.sets = [gold.name for gold in evidence.project.judging() if not gold.absent]
        self.domains: dict[str, int] = {}
        self.rows: list[Row] = []
        self._positions: dict[tuple[str, str], int] = {}

    def position(self, gold: GoldSet, document: Document) -> int:
        position = self._positions.setdefault((gold.name, document.id), len(self.rows))
        if position == len(self.rows):
            text = document.text if self.show_text or gold.entry.shareable else None
            name = document.domain
            domain = self.domains.setdefault(name, len(self.domains)) if name else -1
            spans = self.flat(document.spans)
            self.rows.append([self.sets.index(gold.name), document.id, text, spans, domain])
        return position

    def flat(self, spans: Iterable[Span]) -> list[int]:
        return [n for span in spans for n in (span.start, span.end, self.labels[span.label])]


class _SetRows:
    """Turns one set's findings into rows, and gathers their documents' predictions in `spans`."""

    def __init__(self, pair: SetPair, documents: _Documents, spans: dict[int, Row]) -> None:
        self.gold = pair.gold
        self.documents = documents
        self.spans = spans
        self.order = {document.id: row for row, document in enumerate(pair.gold.documents)}
        self.before = _by_document(pair.compared[0]) if pair.compared else {}
        self.after = _by_document(pair.own)

    def rows(self, findings: Findings) -> list[Row]:
        """In the set's order. A waiver may name a document that the set has since lost."""
        held = [key for key in findings.kinds if key[0] in self.after]
        held.sort(key=lambda key: (self.order[key[0]], key[1][:3]))
        labels, rows = self.documents.labels, []
        for key in held:
            name, span, _ = key
            kinds = findings.kinds[key]
            rows.append([self._position(name), span.start, span.end, labels[span.label], kinds])
        return rows

    def _position(self, name: str) -> int:
        position = self.documents.position(self.gold, self.gold.found[self.order[name]])
        if position not in self.spans:
            flat = self.documents.flat
            before = flat(self.before[name]) if name in self.before else None
            self.spans[position] = [before, flat(self.after[name])]
        return position


def _by_document(scores: Scores) -> dict[str, list[Span]]:
    return dict(zip((d.id for d in scores.documents), scores.predictions(), strict=True))


def _pair(
    pair: Pair, faults: Sequence[GateOutcome], documents: _Documents, say: Wording
) -> dict[str, Any]:
    spans: dict[int, Row] = {}
    sets = {one.gold.name: _SetRows(one, documents, spans) for one in pair.sets}
    findings = [row for one in pair.sets for row in sets[one.gold.name].rows(findings_on(one))]
    direct = len(documents.scheme.direct)  # their labels come first
    findings.sort(key=lambda row: (_worst_kind(row[4]), row[3] >= direct))
    gates = [_gate(f, sets[f.set], say) for f in faults if f.counted and f.set in sets]
    return _choice(pair.key, pair.title) | {
        "baseline": pair.baseline and pair.baseline.name,
        "candidate": pair.candidate.name,
        "findings": findings,
        "gates": gates,
        "spans": spans,
    }


def _worst_kind(kinds: list[int]) -> int:
    """The lowest bit that is set, in the first column that has any."""
    bits = kinds[0] or max(kinds)
    return bits & -bits


def _gate(fault: GateOutcome, rows: _SetRows, say: Wording) -> dict[str, Any]:
    """The spans are those that the gate itself reported."""
    findings, found = Findings(rows.documents.scheme), []
    for kind, document, start, end, label, is_new in fault.counted:
        place = (document, Span(start, end, label))
        found += [(kind, place), (WORSE, place)] if is_new else [(kind, place)]
    findings.add_each(found)
    listed = sorted(rows.rows(findings), key=lambda row: not row[4][0] & BITS[WORSE])
    name = say("{criterion} on {set}", criterion=failures.criterion(fault, say), set=fault.set)
    figure, bound = failures.figure_and_bound(fault)
    about = say(
        "{name} is {figure} (required: {bound}). These are the spans that its gate counted.",
        name=name,
        figure=figure,
        bound=bound,
    )
    if fault.gate.startswith("regression"):
        name = say("{name}, against the baseline", name=name)
    return _choice(failures.key(fault), name) | {"about": about, "findings": listed}
