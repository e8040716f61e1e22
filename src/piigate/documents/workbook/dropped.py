"""What is left out of a workbook, in fixed words that quote nothing from it."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from piigate.documents.rows import Cell, Row
from piigate.documents.workbook.package import Package

READINGS = "furigana"
FORMULAS = "formulas with a masked result or a reference to something dropped (values stay)"
RULES = "defined names and rules that are masked or refer to something dropped"
LINKS = "links to web pages, mail addresses and files"
FILTERS = "filter criteria"
AUTHORS = "authors of comments"
OTHER = "other parts and extensions that may hold text"
_PARTS = {
    "docprops/": "document properties and thumbnail",
    "xl/(?:drawings/(?!.*vml)|charts|chartsheets|diagrams)": "charts, shapes and text boxes",
    "xl/(?:media|embeddings|richdata)": "pictures and embedded objects",
    "xl/(?:pivot|slicer)": "pivot tables and their caches (values stay)",
    "xl/(?:externallinks|connections|querytables)": "links to other workbooks and data sources",
    "xl/(?:threadedcomments|persons)": "comment threads (their text stays, as notes)",
    "xl/(?:vba|macrosheets|activex|ctrlprops)": "macros and controls",
    "customxml/": "custom XML",
    r"\[content_types]|.*\.rels$|xl/calcchain|xl/printersettings|.*\.vml$": "",
    "": OTHER,
}
_MAY_BE_PERSONAL = re.compile(r"[^\x00-\x7f]|@")
_TECHNICAL = re.compile(r"[-+0-9.eE]{,9}|[-0-9]+T[0-9:.]+Z|[-0-9]+\.[0-9]+|Microsoft .*")


def notices(package: Package) -> set[str]:
    return {
        next(notice for pattern, notice in _PARTS.items() if re.match(pattern, name))
        for name in package.parts.keys() - package.used
    } - {""}


def rows(package: Package) -> Iterator[Row]:
    """The text of the XML parts that masking would drop, so that a check sees it."""
    for name in sorted(package.parts.keys() - package.used):
        if not name.endswith((".xml", ".rels")):
            continue
        texts = []
        for element in package.tree(name).iter("{*}*"):
            kind = str(element.tag).rpartition("}")[2]
            if kind == "p":  # a paragraph of runs
                texts.append("".join(map(str, element.itertext())))
            elif kind != "Application" and element.text and not _TECHNICAL.fullmatch(element.text):
                texts.append(element.text)
            values = (unquote(value) for key, value in element.items() if key != "typeface")
            texts += filter(_MAY_BE_PERSONAL.search, values)
        yield from (Row([Cell(text)]) for text in dict.fromkeys(texts) if text.strip())
