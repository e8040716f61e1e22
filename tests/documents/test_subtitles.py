"""WebVTT and SRT."""

import re

import pytest
from mask_desk import NAME

VTT = f"""WEBVTT {NAME}様との通話

NOTE {NAME}様から

STYLE
::cue(v[voice="{NAME}"]) {{ color: red }}

{NAME}様の発言
00:00:01.000 --> 00:00:04.000 line:0 position:20%
<v.loud 森>お電話番号をお願いします</v>

2
00:12:04.120 --> 00:12:09.500
<v {NAME}>はい、090の

3
12:09.500 --> 12:11.000
8841の2937です

01:12:11.000 --> 01:12:14.000
<c.a>柏</c><01:12:12.000>木美&#21682;様、<ruby>楠本<rt>くすもと</rt></ruby>様ですね
"""
SRT = """1
00:00:01,000 --> 00:00:04,000
{\\an8}<i>%s</i>様 & 皆様

2
00:12:04,120 --> 00:12:09,500 X1:100 X2:200
<font color="#ff0000">ありがとうございます</font>
"""


@pytest.mark.parametrize("name", ["a.vtt", "a.txt", "-"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_webvtt_keeps_its_timing_and_hides_the_rest(desk, name, line_end):
    text = desk.masked(name, VTT.replace("\n", line_end))
    for part in ("柏", "咲", "21682", "森", "090", "8841", "2937", "楠本", "くすもと"):
        assert part not in text
    for before, after in zip(VTT.splitlines(), text.splitlines(), strict=True):
        assert bool(before) == bool(after)
        if re.fullmatch(r"\d|.*-->.*", before):
            assert after == before
    assert "<v.loud [PERSON]>お電話番号をお願いします</v>" in text
    assert "</c><01:12:12.000>" in text


@pytest.mark.parametrize("name", ["a.srt", "-"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
def test_srt_changes_only_where_it_must(desk, name, encoding):
    assert desk.masked(name, (SRT % NAME).encode(encoding)) == (SRT % "[PERSON]").encode(encoding)


def test_a_file_without_cues_is_refused(desk):
    assert "no subtitles" in desk.refusal("a.srt", f"{NAME}様")
