"""What is left out of a workbook, in fixed words that quote nothing from it."""

from piigate.documents.packaging.dropped import MACROS, PICTURES

READINGS = "furigana"
FORMULAS = "formulas that need something masked or dropped (values stay)"
RESULTS = "formulas and results that could show a masked value (a tag stands in their place)"
RULES = "defined names and rules that are masked or refer to something dropped"
FILTERS = "filter criteria"
BY_PART = {
    "xl/(?:drawings/(?!.*vml)|charts|chartsheets|diagrams)": "charts, shapes and text boxes",
    "xl/(?:media|embeddings|richdata)": PICTURES,
    "xl/(?:pivot|slicer)": "pivot tables and their caches (values stay)",
    "xl/(?:externallinks|connections|querytables)": "links to other workbooks and data sources",
    "xl/(?:threadedcomments|persons)": "comment threads (their text stays, as notes)",
    "xl/(?:vba|macrosheets|activex|ctrlprops)": MACROS,
    r"xl/calcchain|.*\.vml$": "",
}
