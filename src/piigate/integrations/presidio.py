"""A Presidio recognizer."""

from collections.abc import Mapping

from piigate.detection.loading import DetectorSpec, load_detector
from piigate.errors import needs_extra
from piigate.labels import KNOWN_LABELS

with needs_extra("presidio"):
    from presidio_analyzer import AnalysisExplanation, EntityRecognizer, RecognizerResult
    from presidio_analyzer.nlp_engine import NlpArtifacts

# Presidio's names, where it has one that differs from ours.
ENTITIES = {
    "ADDRESS": "LOCATION",
    "REGION": "LOCATION",
    "PHONE": "PHONE_NUMBER",
    "EMAIL": "EMAIL_ADDRESS",
    "DATE": "DATE_TIME",
}


class PiigateRecognizer(EntityRecognizer):
    """Gives a detector's spans to an `AnalyzerEngine`. It needs nothing of the NLP engine.

    Args:
        detector: Whatever `load_detector` takes. The default is the built-in `compact`.
        entities: Presidio's entity for a label, where `ENTITIES` is not what you want. A detector
            that declares no `LABELS` must have its own labels named here.
        supported_language: The language code under which the analyzer is called.
        name: What Presidio's results and logs call it.
    """

    def __init__(
        self,
        detector: DetectorSpec = None,
        *,
        entities: Mapping[str, str] | None = None,
        supported_language: str = "ja",
        name: str = "PiigateRecognizer",
    ) -> None:
        self._detector = load_detector(detector)
        self._entities = {**ENTITIES, **(entities or {})}
        labels = self._detector.labels or (*KNOWN_LABELS, *self._entities)
        supported = list(dict.fromkeys(self._entities.get(label, label) for label in labels))
        super().__init__(supported, name=name, supported_language=supported_language)

    def load(self) -> None:
        """Presidio requires this. A detector loads its model at its first call."""

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: NlpArtifacts | None = None
    ) -> list[RecognizerResult]:
        """The results of the given entities, or of all if none is given."""
        (spans,) = self._detector([text])
        results = []
        for span in spans:
            entity = self._entities.get(span.label, span.label)
            if entities and entity not in entities:
                continue
            score = self.MAX_SCORE if span.confidence is None else span.confidence
            reason = f"Found as {span.label} by the piigate detector {self._detector.name}"
            explanation = AnalysisExplanation(
                type(self).__name__, score, textual_explanation=reason
            )
            results.append(RecognizerResult(entity, span.start, span.end, score, explanation))
        return results
