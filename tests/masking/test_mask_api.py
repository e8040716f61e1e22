"""The options of `mask` and `mask_table`."""

import inspect
import typing

import pandas as pd
import pytest

import piigate
from piigate.masking.options import Options
from piigate.masking.styles import STYLES, StyleName


@pytest.mark.parametrize("call", [piigate.mask, piigate.mask_table])
def test_every_option_is_documented_and_typed(call):
    for name in inspect.signature(call).parameters:
        assert f" {name}: " in call.__doc__ and name in typing.get_type_hints(call)


def test_the_tables_of_options_and_styles_agree():
    assert set(inspect.signature(piigate.mask_table).parameters) == {
        "table",
        *Options.__optional_keys__,
    }
    assert set(typing.get_args(StyleName)) == {name for name in STYLES if not STYLES[name].labels}


@pytest.mark.parametrize("option", ["columns", "skip_columns", "person_column"])
def test_a_string_has_no_columns(option):
    with pytest.raises(TypeError, match=option):
        piigate.mask("山田太郎", **{option: "氏名"})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"person": "A1"}, "`person` goes with `shift_dates`"),
        ({"key": "k" * 16}, "`key` goes with"),
        ({"style": "pseudonym", "key": "short"}, "`key` or PIIGATE_KEY"),
        ({"style": "number", "fill": "x"}, "`fill` does not go"),
        ({"style": "shift"}, "unknown style"),
        ({"always": 3}, "`always` takes"),
        ({"plan": {}}, "path of a TOML file"),
    ],
)
def test_errors_speak_of_keywords(options, cause):
    for call, value in (piigate.mask, "山田"), (piigate.mask_table, pd.Series(["山田"])):
        with pytest.raises(piigate.InputError, match=cause) as error:
            call(value, **options)
        assert "--" not in str(error.value)


def test_a_detector_given_by_name_is_read_again_once_edited(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "detectors").mkdir()
    for label in ("ID", "AGE"):
        code = f"def detect(texts): return [[(0, 1, {label!r})] for _ in texts]"
        (tmp_path / "detectors/mine.py").write_text(code)
        assert piigate.mask("7", detector="mine") == f"[{label}]"
