"""Scores from stored predictions, each worked out once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from piigate.errors import InputError
from piigate.gating.comparison import Comparison, SetComparison
from piigate.project import GoldSet, Project
from piigate.project.cache import NotPredictedError
from piigate.project.champions import Champion
from piigate.project.predictors import Predictor
from piigate.project.sets import AbsentError
from piigate.scoring import Scores


class Version(NamedTuple):
    """A detector as it now stands, or as it was promoted."""

    name: str  # as the report shows it
    predictor: Predictor
    champion: Champion | None = None  # if it was promoted, it may lack documents added since


class Measurer:
    """Tells predictions that were never made, or are stale, from those that cannot be read."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.damage: dict[tuple[str | None, str], str] = {}  # by set (None for all) and detector
        self._scores: dict[object, Scores | None] = {}

    def scores(
        self, gold: GoldSet, predictor: Predictor, line: str | None, rows: Sequence[int] = ()
    ) -> Scores | None:
        """On the labels that `line` is judged on, and on the documents in `rows` or else all."""
        key = self._key(gold, predictor, line, rows)
        if key not in self._scores:
            self._scores[key] = None
            with self.noting_damage(gold.name, predictor.version):
                result = SetComparison(Comparison(self.project, line, predictor, None), gold)
                if rows:
                    result.rows = rows
                self._scores[key] = result.scores(predictor)
        return self._scores[key]

    def common(self, gold: GoldSet, versions: Sequence[Version], line: str | None) -> list[Scores]:
        """Each one's scores on the documents that all have predicted. Empty if there are none."""
        rows = set(range(gold.entry.documents))
        for _, predictor, champion in versions:
            if self.scores(gold, predictor, line) is None:
                known: list[int] = []
                with self.noting_damage(gold.name, predictor.version):
                    known = champion.known_rows(gold) if champion else []
                rows.intersection_update(known)
        if not rows:
            return []
        found = [self.scores(gold, version.predictor, line, sorted(rows)) for version in versions]
        return list(filter(None, found)) if all(found) else []

    def adopt(self, result: SetComparison, scores: Scores) -> None:
        """Take over a candidate's scores, so that they are not worked out again."""
        comparison = result.comparison
        self._scores[self._key(result.gold, comparison.candidate, comparison.line, result.rows)] = (
            scores
        )

    def is_damaged(self, gold: str, detector: str) -> bool:
        return (gold, detector) in self.damage or (None, detector) in self.damage

    @contextmanager
    def noting_damage(self, gold: str | None, detector: str) -> Iterator[None]:
        """End the block at an `InputError`, and note it unless something is merely missing."""
        try:
            yield
        except (AbsentError, NotPredictedError):
            pass
        except InputError as error:
            self.damage[gold, detector] = str(error)

    def _key(
        self, gold: GoldSet, predictor: Predictor, line: str | None, rows: Sequence[int]
    ) -> object:
        part = tuple(rows) if len(rows) < gold.entry.documents else ()
        return gold.name, predictor.version, self.project.criteria.labels_of(line), part
