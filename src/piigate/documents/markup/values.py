"""Adding a text of a page, which may turn out to be JSON."""

from piigate.documents.collecting import Collector
from piigate.documents.json.syntax import is_container
from piigate.documents.json.walking import Walk
from piigate.documents.keyed import column_of
from piigate.documents.passages import Passage
from piigate.text.captions import nested_caption


def add_text(collector: Collector, passage: Passage, caption: str = "", beside: str = "") -> None:
    """Add free text. `beside` is a second caption."""
    if is_container(passage.text):
        Walk(collector, passage.text, passage).add_cells()
    else:
        collector.add(passage, caption or beside, side_caption=beside if caption else "")


def add_value(collector: Collector, passage: Passage, keys: tuple[str, ...]) -> None:
    """Add a value to the column that its element's path names."""
    if is_container(passage.text):
        Walk(collector, passage.text, passage, keys).add_cells()
    else:
        wider = nested_caption(*keys[-2:]) if len(keys) > 1 else ""
        collector.add(passage, keys[-1], column_of(keys), side_caption=wider)
