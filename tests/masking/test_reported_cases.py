"""Kinds of fault that users of maskers have reported, in text. Tables are tested apart."""

import json
from pathlib import Path

import pytest

import piigate

LINES = (Path(__file__).parents[1] / "data" / "reported-cases.jsonl").read_bytes().splitlines()
# By line, from 1. No rule can settle these, and the shipped model gets them wrong.
MODEL_FAILS = {4, 51, 74}


def cases():
    for number, case in enumerate(map(json.loads, LINES), 1):
        if "format" not in case and case["kind"] != "table on standard input":
            fails = pytest.mark.xfail(number in MODEL_FAILS, reason="the model errs", strict=True)
            yield pytest.param(case, id=f"{number} {case['kind']}", marks=fails)


@pytest.mark.parametrize("case", list(cases()))
def test_reported_case(case):
    masked = piigate.mask(case["text"])
    assert [value for value in case["hide"] if value in masked] == []
    assert [value for value in case["keep"] if value not in masked] == []


def test_an_encoded_name_is_looked_for_as_the_name():
    name = "%E5%B1%B1%E7%94%B0%E5%A4%AA%E9%83%8E"
    assert piigate.mask(f"{name}%E6%A7%98%E3%81%B8") == "[PERSON]%E6%A7%98%E3%81%B8"
