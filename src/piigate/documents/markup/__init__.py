"""HTML and XML. Only what is hidden is rewritten; nothing outside the file is ever loaded."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.parsers import expat

import webencodings

from piigate.documents.collecting import Collector, rewritten_whole
from piigate.documents.formats import Job
from piigate.documents.markup.names import rows_of_names
from piigate.documents.markup.tree import parse
from piigate.documents.markup.walking import TreeWalk
from piigate.documents.rows import Row
from piigate.documents.stream import Stream
from piigate.errors import InputError

DECLARED_ENCODING = re.compile(
    rb"""(?i)(?:<\?xml\s[^<>]{0,100}?encoding|<meta\s[^<>]{0,200}?charset)\s*=\s*["']?([\w.:-]+)"""
)
_XHTML = re.compile(r"<html\s[^<>]{0,500}www\.w3\.org/1999/xhtml")


def rewrite(job: Job) -> Iterator[Row]:
    stream = Stream(replace(job, encoding=job.encoding or _declared_encoding(job.opening)))
    text = stream.whole()
    is_html = job.format == "html" or bool(_XHTML.search(text, 0, 1_000))
    collector = Collector(job, text, person=job.path.stem if is_html else "")
    if not is_html:
        _validate(collector)
    tree = parse(text, is_html=is_html, check_depth=collector.check_depth)
    walk = TreeWalk(collector, is_html=is_html)
    walk.read(tree.root)
    rows = collector.take_rows() + rows_of_names(tree.names)
    return rewritten_whole(stream, collector, rows, walk.ruby.hide_readings)


def _declared_encoding(opening: bytes) -> str | None:
    """Editors save as UTF-8 or Shift_JIS whatever a page declares, and those two are detected."""
    declared = DECLARED_ENCODING.search(opening)
    encoding = declared and webencodings.lookup(declared[1].decode())
    if not encoding or encoding.name.startswith("utf-"):
        return None
    text = opening.decode("utf-8", "replace")[:-1]
    is_utf8 = not text.isascii() and "\ufffd" not in text
    return None if is_utf8 else str(encoding.name)


def _validate(collector: Collector) -> None:
    parser = expat.ParserCreate()
    parser.UseForeignDTD(True)  # so that &nbsp; passes. Without a handler, no DTD is loaded
    parser.DefaultHandler = len  # with any, entities in text are not expanded
    text = collector.text.lstrip()
    try:
        if text:
            parser.Parse(text, True)
    except expat.ExpatError as error:
        line = error.lineno + collector.text.count("\n", 0, len(collector.text) - len(text))
        raise InputError(
            f"{collector.job.path}, line {line}: broken XML. Mend it, or mask it with "
            "--format html, which takes any markup."
        ) from None
