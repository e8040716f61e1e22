"""Values that no single reading of a cell shows: dictated over rows, or inside a web address."""

import json

TURNS = ["電話番号をお願いします", "ゼロキュウゼロの", "はい", "えー、4172", "はい", "8836です"]
LINK = "詳しくは https://example.com/form?mail=kiriyama%40example.jp&page=2 を見てください\n"


def test_a_number_dictated_over_the_rows_of_a_transcript_is_hidden(masked):
    rows = [f"{'AB'[at % 2]},{turn}\n" for at, turn in enumerate(TURNS)]
    output = masked("話者,発話\n" + "".join(rows))
    assert output.splitlines()[2:] == [
        "B,[PHONE]の",
        "A,はい",
        "B,えー、[PHONE]",
        "A,はい",
        "B,[PHONE]です",
    ]


def test_a_number_dictated_over_the_segments_of_json_is_hidden(masked):
    segments = json.dumps({"segments": [{"text": turn} for turn in TURNS]}, ensure_ascii=False)
    output = json.loads(masked(segments, "a.json"))
    assert [segment["text"] for segment in output["segments"][1::2]] == [
        "[PHONE]の",
        "えー、[PHONE]",
        "[PHONE]です",
    ]


def test_a_web_address_is_hidden_whole(masked):
    assert masked(LINK, "a.txt") == "詳しくは [URL] を見てください\n"


def test_a_web_address_that_stays_loses_the_identifiers_inside_it(masked):
    output = masked(LINK, "a.txt", labels="direct")
    assert output == LINK.replace("kiriyama%40example.jp", "[EMAIL]")
