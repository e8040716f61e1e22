"""Loading and calling detectors."""

from piigate.detection.batches import BATCH_CHARACTERS, batched
from piigate.detection.detector import Detector
from piigate.detection.loading import detect, load_detector

__all__ = ["BATCH_CHARACTERS", "Detector", "batched", "detect", "load_detector"]
