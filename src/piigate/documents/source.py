"""A file to read, and the choice of its format."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from piigate.documents.dropping import NONE_DROPPED, DroppedColumns
from piigate.documents.formats import FORMATS, SUFFIXES, Job
from piigate.documents.openings import format_of, with_opening
from piigate.documents.rows import Process, Row
from piigate.errors import InputError
from piigate.files import STANDARD_STREAM

# The program that opens each, and what it can save that piigate reads.
_OLD_OFFICE = {".xls": ("Excel", ".xlsx"), ".doc": ("Word", ".docx")}


@dataclass(frozen=True)
class Source:
    """A file, or `-`, and how to read it. What is not given is told from the file."""

    path: Path
    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    dropped_columns: DroppedColumns = NONE_DROPPED

    @property
    def format_name(self) -> str:
        """Its key in `FORMATS`. What is named as text may still turn out to be a table."""
        name = self.format or SUFFIXES.get(self.path.suffix.lower())
        if self.separator and not self.format and name in (None, "text"):
            name = "csv"
        if name is None and self.path.suffix.lower() in _OLD_OFFICE:
            program, suffix = _OLD_OFFICE[self.path.suffix.lower()]
            raise InputError(
                f"{self.path} is in the old format of {program}, which cannot be read. Open it "
                f"there and save it as {suffix}; renaming it is not enough."
            )
        if name not in FORMATS:
            usual = ", ".join(entry.suffixes[0] for entry in FORMATS.values())
            raise InputError(
                f"{self.path}: unsupported kind of file. Save it as one of {usual}; if it is one "
                "of these already, say which with --format."
            )
        if FORMATS[name].is_binary and self.path == STANDARD_STREAM:
            raise InputError(f"a .{name} file cannot be read from standard input; give its path")
        return name

    def rows(self) -> Iterator[Row]:
        """The rows in which masking looks, empty ones too. `Finder()(rows)` adds the spans."""
        return run(self._job(iter))

    def process(
        self, process: Process, output: IO[bytes] | None = None, notices: set[str] | None = None
    ) -> Iterator[Row]:
        """Yield each processed row. `output`, if any, is whole once the last has been taken."""
        notices = set() if notices is None else notices
        job = self._job(process)
        yield from run(replace(job, output=output, notices=notices, is_check=output is None))

    def _job(self, process: Process) -> Job:
        return Job(
            path=self.path,
            format=self.format_name,
            process=process,
            encoding=self.encoding,
            separator=self.separator,
            may_guess=not self.format,
            dropped_columns=self.dropped_columns,
        )


def run(job: Job) -> Iterator[Row]:
    """Hand a job to its format, or to the one that a text's first bytes show."""
    if FORMATS[job.format].is_binary:
        yield from FORMATS[job.format].load()(job)
        return
    with with_opening(job) as job:
        if job.may_guess and job.format == "text":
            job = replace(job, format=format_of(job.opening))
        yield from FORMATS[job.format].load()(job)
