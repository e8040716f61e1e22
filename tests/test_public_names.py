"""The Python API is complete and documented, and what earlier manuals showed still works."""

import inspect
import pkgutil
import re
import subprocess
import sys

import pytest

import piigate

# What the manual of 0.3.0 showed, and what its detector, gate and trained models' files import.
KEPT_NAMES = {
    "piigate": "Detector Document InputError LabelScheme Scores Span detect load_detector mask "
    "mask_table read_gold score",
    "piigate.analysis": "break_even by_domain by_label clue_ablation confusion exposed iou_sweep "
    "misses_per_document model_card negatives over_redaction overall paired quasi_coverage "
    "seed_spread workflow_sweep",
    "piigate.compact.detector": "CODE FILES LABELS SETTINGS detect trained",
    "piigate.errors": "needs_extra",
    "piigate.gating.plugin": "pytest_addoption",
    "piigate.hashing": "short_hash",
    "piigate.huggingface": "LABEL_MAP load",
    "piigate.masking": "Finder Source",
    "piigate.masking.finder": "union",
    "piigate.opf": "LABEL_MAP load trained",
    "piigate.opf.checkpoint": "find_checkpoint",
    "piigate.pieces": "SUDACHI_LIMIT in_pieces",
    "piigate.spans": "Span",
}


@pytest.mark.parametrize("module", KEPT_NAMES)
def test_names_of_earlier_releases_stay(module):
    found = pkgutil.resolve_name(module)
    assert [name for name in KEPT_NAMES[module].split() if not hasattr(found, name)] == []


def test_dir_lists_every_name_before_numpy_is_loaded():
    code = "import piigate as p, sys; print({*p.__all__} - {*dir(p)}, 'numpy' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert run.stdout == "set() False\n"


# Users do not make `Scores`, and exceptions have no options.
WITH_OPTIONS = sorted(set(piigate.__all__) - {"Scores", "InputError", "UnknownTagWarning"})


@pytest.mark.parametrize("name", WITH_OPTIONS)
def test_every_option_is_typed_and_documented(name):
    public = getattr(piigate, name)
    options = inspect.signature(public).parameters.values()
    documented = re.findall(r"^    (\w+): ", inspect.getdoc(public), re.M)
    assert [option.name for option in options if option.name not in documented] == []
    assert [option.name for option in options if option.annotation is option.empty] == []
