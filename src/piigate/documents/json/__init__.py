"""JSON of any shape. Only what is hidden is rewritten, and the result is JSON still."""

from collections.abc import Iterator
from json import JSONDecodeError

from piigate.documents.collecting import DEEPEST, Collector, rewritten_whole
from piigate.documents.formats import Job
from piigate.documents.json.syntax import validate
from piigate.documents.json.walking import Walk
from piigate.documents.rows import Row
from piigate.documents.stream import Stream
from piigate.errors import InputError


def rewrite(job: Job) -> Iterator[Row]:
    stream = Stream(job)
    collector = Collector(job, stream.whole())
    try:
        validate(collector.text)
    except JSONDecodeError as error:
        raise InputError(
            f"{job.path}, line {error.lineno}: broken JSON. Mend it, or mask it with --format text."
        ) from None
    except RecursionError:
        collector.check_depth(DEEPEST + 1)
    return rewritten_whole(stream, collector, Walk(collector, collector.text).records())
