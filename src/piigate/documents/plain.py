"""What is named as text: prose, or a table or JSON Lines without its suffix."""

from collections.abc import Iterator

from piigate.documents.formats import Job
from piigate.documents.guessing import structured_reader
from piigate.documents.prose import Prose
from piigate.documents.rows import Row
from piigate.documents.stream import Stream, rewritten


def rewrite(job: Job) -> Iterator[Row]:
    stream = Stream(job)
    reader = structured_reader(stream) if job.may_guess else None
    return rewritten(reader or Prose(stream, finds_tables=job.may_guess), job)
