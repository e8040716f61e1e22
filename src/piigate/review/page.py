"""The audit as one printable page that loads nothing."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from piigate.review.audit import Audit, Leaks, State
from piigate.review.bounds import CONFIDENCE
from piigate.review.kinds import kind_of
from piigate.review.phrases import PHRASES

_STYLE = """
@page { size: A4; margin: 14mm 16mm }
body { font: 9pt/1.45 "Yu Gothic", "Hiragino Sans", "Noto Sans CJK JP", sans-serif;
  max-width: 178mm; margin: 0 auto; color: #000; background: #fff }
h1 { font-size: 15pt; margin: 0 0 3mm }
h2 { font-size: 10.5pt; margin: 3.5mm 0 1mm; border-bottom: 1px solid }
p, ul { margin: 1mm 0 }
ul { padding-left: 5mm }
.result { border: 2px solid; padding: 2mm 3mm; margin-bottom: 2mm; font-size: 10.5pt }
table { border-collapse: collapse; width: 100% }
th, td { padding: 0.2mm 2mm; text-align: left; vertical-align: top; font-weight: normal }
td { overflow-wrap: anywhere }
thead th { font-weight: bold }
.counts td, .counts thead th + th { text-align: right }
.counts tr { border-bottom: 1px solid #bbb }
.facts th { white-space: nowrap; color: #444 }
.signatures { display: flex; gap: 8mm; margin-top: 8mm }
.signatures span { flex: 1; border-bottom: 1px solid }
@media screen { body { padding: 10mm } }
"""


def percent(part: int, whole: int) -> str:
    """Rounded up, so that a bound stays one and nothing above zero shows as 0%."""
    hundredths = -(-10_000 * part // whole)
    return f"{hundredths // 100}.{hundredths % 100:02}%"


def conclusion(audit: Audit, language: str) -> str:
    return PHRASES[language]["direct"].format_map(_values(audit, audit.direct, language))


def page(audit: Audit, language: str, *, review_sha256: str, training_sets: int | None) -> str:
    """`training_sets` is how many the sample was compared with, or None outside a project."""
    words = PHRASES[language]
    values = _values(audit, audit.any, language) | {"sets": training_sets}
    said = {name: phrase.format_map(values) for name, phrase in words.items()}
    said["training text"] = said["no project" if training_sets is None else "not trained"]
    facts = _facts(audit, said, review_sha256)
    limits = ["limit: reviewer", "limit: settings", "limit: scope", "limit: context"]
    body = [
        _tags("h1", [said["title"]]),
        f'<p class="result">{escape(conclusion(audit, language))}</p>',
        _tags("p", [said["any"], *[said["unchecked"]] * bool(audit.unchecked)]),
        _tags("h2", [said["identifiers"]]),
        _table("counts", _counts(audit, said, language), said["columns"].split("|")),
        _tags("h2", [said["method"]]),
        _table("facts", facts),
        _tags("h2", [said["limits"]]),
        f"<ul>{_tags('li', (said[name] for name in limits))}</ul>",
        f'<p class="signatures">{_tags("span", said["signatures"].split("|"))}</p>',
    ]
    return (
        f'<!DOCTYPE html>\n<html lang="{language}">\n<meta charset="utf-8">\n'
        f"{_tags('title', [said['title']])}\n<style>{_STYLE}</style>\n"
        + "\n".join(body)
        + "\n</html>\n"
    )


def _values(audit: Audit, leaks: Leaks, language: str) -> dict[str, object]:
    sample = audit.sample
    return {
        "units": PHRASES[language][sample.unit],
        "size": f"{sample.size:,}",
        "population": f"{sample.population:,}",
        "leaks": f"{leaks.sample:,}",
        "bound": f"{leaks.bound:,}",
        "share": percent(leaks.bound, sample.population),
        "confidence": f"{float(CONFIDENCE):.0%}",
        "unchecked": f"{audit.unchecked:,}",
        "seed": sample.seed,
    }


def _counts(audit: Audit, said: Mapping[str, str], language: str) -> Iterable[Sequence[str]]:
    for label in audit.sample.labels:
        counts = [audit.identifiers[label, state] for state in State]
        name = kind_of(label).name if language == "ja" else label
        group = said["is direct" if label in audit.sample.direct else "is quasi"]
        yield [f"{name}{group}", *(f"{count:,}" for count in (sum(counts), *counts))]


def _facts(audit: Audit, said: Mapping[str, str], review_sha256: str) -> list[Sequence[str]]:
    sample, settings = audit.sample, audit.sample.settings
    lists = {"--always": settings.always, "--never": settings.never}
    chosen = {
        "--labels": settings.labels,
        "--columns": settings.columns,
        "--skip-columns": settings.skip_columns,
    }
    options = [
        *(f"{flag} {','.join(names)}" for flag, names in chosen.items() if names),
        *(f"{flag} ({n:,}{said['terms']}, {digest})" for flag, (n, digest) in lists.items() if n),
    ]
    return [
        (said["sampling"], said["sampling text"]),
        (said["bound"], said["bound text"]),
        (said["training"], said["training text"]),
        (said["detector"], f"{settings.detector} ({settings.fingerprint})"),
        (said["settings"], "; ".join(options) or said["defaults"]),
        (said["drawn"], f"{sample.drawn} (piigate {sample.release})"),
        (said["file"], sample.sha256),
        (said["review"], review_sha256),
    ]


def _tags(name: str, texts: Iterable[str]) -> str:
    return "".join(f"<{name}>{escape(text)}</{name}>" for text in texts)


def _table(kind: str, rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> str:
    head = f"<thead><tr>{_tags('th', header)}</tr></thead>" if header else ""
    lines = (f"<tr>{_tags('th', row[:1])}{_tags('td', row[1:])}</tr>\n" for row in rows)
    return f'<table class="{kind}">{head}\n{"".join(lines)}</table>'
