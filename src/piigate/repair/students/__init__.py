"""The kinds of model that can be repaired, and which of them a detector is."""

from pathlib import Path
from typing import TYPE_CHECKING

from piigate.compact import detector as built_in
from piigate.detection import Detector
from piigate.errors import InputError
from piigate.training.candidates import kind_of

if TYPE_CHECKING:
    from piigate.repair.student import Student


def student_of(detector: Detector) -> "Student":
    """From its file's `WEIGHTS` or `MODEL`; for Hugging Face, `LABEL_MAP` and `REVISION` too."""
    module = vars(built_in if detector.module.detect is built_in.detect else detector.module)
    if not (weights := module.get("WEIGHTS") or module.get("MODEL")):
        raise InputError(
            f"{detector.name} cannot be trained: {detector.path.name} does not name its model as "
            "WEIGHTS. Choose another detector with --from."
        )
    folder = detector.path.parent / weights
    kind = kind_of(folder)
    if kind == "compact":
        from piigate.repair.students.compact import CompactStudent

        return CompactStudent(folder)
    if kind == "opf":
        from piigate.repair.students.opf import OpfStudent

        return OpfStudent(folder)
    from piigate.repair.students.huggingface import HuggingFaceStudent

    model: str | Path = folder if folder.is_dir() else weights
    return HuggingFaceStudent(model, module.get("LABEL_MAP"), module.get("REVISION"))
