"""WebVTT and SRT. The cues are read as one text, and their timing and styling stay as written."""

import re
from collections.abc import Iterator

from piigate.documents.collecting import ROW_SIZE, Collector, rewritten_whole
from piigate.documents.formats import Job
from piigate.documents.keyed import may_hold_data
from piigate.documents.markup.ruby import Ruby
from piigate.documents.markup.syntax import IN_TEXT
from piigate.documents.passages import Passage, is_long_enough
from piigate.documents.rows import Row
from piigate.documents.stream import Stream
from piigate.errors import InputError

_LINE = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_TIMING = re.compile(r"\s*+[\d:]{3,12}(?:[,.]\d{1,4})?\s*-->\s*[\d:]{3,12}(?:[,.]\d{1,4})?")
_CUE_NUMBER = re.compile(r"\s*(?:\d{1,5}|[0-9a-f]{8}-[-0-9a-f]{27}(?:[-/]\d+)*)\s*")
_TAG = re.compile(
    r"<v(?P<classes>\.[^\s<>]*+)?\s++(?P<voice>[^<>]*+)>"
    r"|<(?P<name>/?(?:[vcibus]|ruby|rt|lang|font)\b|[\d:]+\.\d{3}(?=>))(?P<rest>[.\s][^<>]*+)?>"
    r"|\{\\(?P<override>[^{}]*+)\}",
    re.IGNORECASE,
)
_VOICE_CAPTION = "氏名"


def rewrite(job: Job) -> Iterator[Row]:
    stream = Stream(job)
    collector = Collector(job, stream.whole(), person=job.path.stem)
    text = collector.text
    if text.strip() and not (text.lstrip().startswith("WEBVTT") or "-->" in text):
        raise InputError(
            f"{job.path} has no subtitles. If it is plain text, mask it with --format text."
        )
    cues = _Cues(collector)
    return rewritten_whole(stream, collector, cues.rows(), cues.ruby.hide_readings)


class _Cues:
    def __init__(self, collector: Collector) -> None:
        self._collector, self._text = collector, collector.text
        self._escaping = IN_TEXT if collector.job.format == "vtt" else IN_TEXT._replace(encode=str)
        self._speech = Passage(self._text)
        self.ruby = Ruby(collector)

    def rows(self) -> Iterator[Row]:
        in_cue = False
        for line in _LINE.finditer(self._text):
            start, end = line.span(1)
            if timing := _TIMING.match(line[1]):
                in_cue = True
                self._add_syntax(start + timing.end(), end)
            elif not line[1].strip():
                in_cue = in_cue and self._collector.job.format == "srt"
            elif _CUE_NUMBER.fullmatch(line[1]) and self._is_timed(line.end()):
                pass
            elif in_cue:
                self._add_speech(start, end)
            else:  # the header, a note, a style or a cue's name
                self._add(start, end)
            yield from self._collector.take_rows()
        self._collector.add(self._speech)
        self._collector.end_row()
        yield from self._collector.take_rows()

    def _is_timed(self, next_line: int) -> bool:
        return bool(_TIMING.match(self._text[next_line : next_line + 60].partition("\n")[0]))

    def _add(self, start: int, end: int, caption: str = "") -> None:
        self._collector.add(Passage(self._text).add(start, end, self._escaping), caption)

    def _add_syntax(self, start: int, end: int) -> None:
        if may_hold_data(self._text[start:end]):
            self._add(start, end)

    def _add_speech(self, start: int, end: int) -> None:
        self._speech.add_gap("\n")
        done, base, reading = start, start, None
        for tag in _TAG.finditer(self._text, start, end):
            name = (tag["name"] or "").lower()
            if reading is None:
                self._speech.add(done, tag.start(), self._escaping)
            elif name in ("/rt", "/ruby"):
                self._add(reading, tag.start())
                self.ruby.add(base, reading, tag.start())
                base, reading = tag.end(), None
            done = tag.end()
            if name == "ruby":
                base = done
            elif name == "rt" and reading is None:
                reading = done
            self._add_tag(tag)
        self._speech.add(done if reading is None else reading, end, self._escaping)
        if is_long_enough(self._speech, self._text[done:end]):
            self._collector.add(self._speech)
            self._speech = Passage(self._text)
            if self._collector.row_size > ROW_SIZE:
                self._collector.end_row()

    def _add_tag(self, tag: re.Match[str]) -> None:
        if tag["voice"]:
            self._add(*tag.span("voice"), _VOICE_CAPTION)
        for part in ("classes", "rest", "override"):
            if tag[part]:
                self._add_syntax(*tag.span(part))
