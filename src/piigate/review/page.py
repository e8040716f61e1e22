"""The audit as one printable page that loads nothing."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files

import jinja2

from piigate.label_guide import guide_to
from piigate.review.audit import Audit, Leaks, State
from piigate.review.bounds import CONFIDENCE
from piigate.review.phrases import PHRASES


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
    template = (files("piigate.review") / "page.html").read_text("utf-8")
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    return environment.from_string(template).render(
        language=language,
        said=said,
        conclusion=conclusion(audit, language),
        unchecked=audit.unchecked,
        counts=_counts(audit, said, language),
        facts=_facts(audit, said, review_sha256),
    )


def _values(audit: Audit, leaks: Leaks, language: str) -> dict[str, object]:
    sample, words = audit.sample, PHRASES[language]
    return {
        "units": words[sample.unit] + words["plural"],
        "unit": words[sample.unit] + words["plural"] * (sample.population != 1),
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
        name = guide_to(label).name if language == "ja" else label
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
        *(
            f"{flag} ({n:,}{said['term']}{said['plural'] * (n != 1)}, {digest})"
            for flag, (n, digest) in lists.items()
            if n
        ),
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
