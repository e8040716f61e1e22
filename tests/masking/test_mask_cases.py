"""The built-in detector, through the command."""

import json
from pathlib import Path

import pytest

LINES = (Path(__file__).parents[1] / "data" / "mask-cases.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("case", [*map(json.loads, LINES)], ids=lambda case: case["kind"])
def test_reported_case(command, case):
    output = command(stdin=case["text"], detector=None).out.decode()
    assert [value for value in case["hide"] if value in output] == []
    assert [value for value in case["keep"] if value not in output] == []


def test_name_after_20_000_characters_without_punctuation(command):
    filler = "特に変わりなく過ごす" * 2_000
    output = command(stdin=f"{filler}担当は鈴木一郎です", detector=None).out.decode()
    assert output.removeprefix(filler) == "担当は[PERSON]です"


def test_line_of_2_5_million_characters(command):
    filler = "特に変わりなく過ごす。" * 114_000
    text = "山田太郎さん来所。".join(["", filler, filler, ""])
    assert len(text) > 2_500_000
    output = command(stdin=text, detector=None).out.decode()
    assert output.split(filler) == ["[PERSON]さん来所。"] * 3
