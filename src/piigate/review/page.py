"""The audit as one printable page that loads nothing."""

from collections.abc import Iterable, Sequence
from importlib.resources import files

import jinja2

from piigate.label_guide import guide_to
from piigate.labels import KNOWN_DIRECT
from piigate.review.audit import Audit, Faulty, State
from piigate.review.bounds import CONFIDENCE
from piigate.translation import Translator


def percent(part: int, whole: int) -> str:
    """Rounded up, so that a bound stays one and nothing above zero shows as 0%."""
    hundredths = -(-10_000 * part // whole)
    return f"{hundredths // 100}.{hundredths % 100:02}%"


def conclusion(audit: Audit, language: str) -> str:
    say = Translator(language)
    return say(
        "In a random sample of {size} of the file's {population} {unit}, {leaks} had a direct "
        "identifier still readable after masking. With {confidence} confidence, such {units} in "
        "the whole file number at most {bound} ({share}).",
        **_values(audit, audit.direct, say),
    )


def overmasking(audit: Audit, language: str) -> str:
    say = Translator(language)
    return say(
        "Over-masking: {leaks} in the sample had something hidden that is not personal. In the "
        "whole file, such {units} number at most {bound} ({share}).",
        **_values(audit, audit.overmasked, say),
    )


def page(audit: Audit, language: str, *, review_sha256: str, training_sets: int | None) -> str:
    """`training_sets` is how many the sample was compared with, or None outside a project."""
    say = Translator(language)
    template = (files("piigate.review") / "page.html").read_text("utf-8")
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    return environment.from_string(template).render(
        say=say,
        values=_values(audit, audit.any, say),
        conclusion=conclusion(audit, language),
        overmasking=overmasking(audit, language),
        unchecked=audit.unchecked,
        counts=_counts(audit, say),
        facts=_facts(audit, say, review_sha256, training_sets),
    )


def _values(audit: Audit, faulty: Faulty, say: Translator) -> dict[str, object]:
    sample = audit.sample
    units = say(f"{sample.unit}s")
    return {
        "units": units,
        "unit": say(sample.unit) if sample.population == 1 else units,
        "size": f"{sample.size:,}",
        "population": f"{sample.population:,}",
        "leaks": f"{faulty.sample:,}",
        "bound": f"{faulty.bound:,}",
        "share": percent(faulty.bound, sample.population),
        "confidence": f"{float(CONFIDENCE):.0%}",
        "unchecked": f"{audit.unchecked:,}",
        "seed": sample.seed,
    }


def _counts(audit: Audit, say: Translator) -> Iterable[Sequence[str]]:
    direct = {*audit.sample.direct, *KNOWN_DIRECT}
    for label in dict.fromkeys([*audit.sample.labels, *audit.needless]):
        counts = [audit.identifiers[label, state] for state in State]
        counts = [sum(counts), *counts, audit.needless[label]]
        name = guide_to(label).name if say.language == "ja" else label
        heading = "{label} (direct)" if label in direct else "{label} (quasi)"
        yield [say(heading, label=name), *(f"{count:,}" for count in counts)]


def _facts(
    audit: Audit, say: Translator, review_sha256: str, training_sets: int | None
) -> list[Sequence[str]]:
    sample, settings = audit.sample, audit.sample.settings
    values = _values(audit, audit.any, say)
    sampling = say(
        "Simple random, without replacement, seed {seed}. The {units} that hold text are numbered "
        "from 1, and those with the smallest SHA-256 of seed:number are drawn.",
        **values,
    )
    bound = say(
        "Exact, one-sided, {confidence}, from the hypergeometric distribution. Each bound "
        "stands alone. Percentages are rounded up.",
        **values,
    )
    if training_sets is None:
        training = say("Not compared: this page was made outside a project.")
    else:
        training = say(
            "The sample shares none with the project's training sets ({sets}).", sets=training_sets
        )
    options = "; ".join(_options(audit, say)) or say("The defaults: every label and column")
    hashed = say("SHA-256 of the file")
    if sample.files:
        hashed = say("SHA-256 of the folder ({files} files)", files=f"{sample.files:,}")
    return [
        (say("Sampling"), sampling),
        (say("Upper bound"), bound),
        (say("Training text"), training),
        (say("Detector (hash)"), f"{settings.detector} ({settings.fingerprint})"),
        (say("Settings"), options),
        (say("Drawn on"), f"{sample.drawn} (piigate {sample.release})"),
        (hashed, sample.sha256),
        (say("SHA-256 of the review"), review_sha256),
    ]


def _options(audit: Audit, say: Translator) -> Iterable[str]:
    settings = audit.sample.settings
    chosen = {
        "--labels": settings.labels,
        "--columns": settings.columns,
        "--skip-columns": settings.skip_columns,
    }
    if settings.plan:
        yield f"--plan ({settings.plan})"
    for flag, names in chosen.items():
        if names:
            yield f"{flag} {','.join(names)}"
    for flag, (number, digest) in {"--always": settings.always, "--never": settings.never}.items():
        if number:
            size = say("{number} term" if number == 1 else "{number} terms", number=f"{number:,}")
            yield f"{flag} ({size}, {digest})"
