"""A warm `Session.mask` of 200 characters, beside Presidio with GiNZA on the same texts.

Presidio's time is that of its analyzer alone. No text is given twice. Needs the presidio extra.

    python benchmarks/session.py [CALLS]
"""

import statistics
import sys
import time
from collections.abc import Callable

from shared.inputs import texts
from shared.measuring import ROOT, machine, show

import piigate

LENGTH = 200  # characters
WARM_UP = 10  # calls
ROUNDS = 5  # in which the contenders take turns, so that a busy moment slows them alike


def milliseconds(call: Callable[[str], object], text: str) -> tuple[float, float]:
    """On the clock and on the processor."""
    began, cpu = time.perf_counter(), time.process_time()
    call(text)
    return 1e3 * (time.perf_counter() - began), 1e3 * (time.process_time() - cpu)


def main(calls: int) -> None:
    size = LENGTH * (calls + WARM_UP)
    corpus = "".join(texts(size))
    samples = [corpus[start : start + LENGTH] for start in range(0, size, LENGTH)]
    presidio = piigate.load_detector(ROOT / "detectors/presidio.py").module.analyzer()
    contenders = {
        "Presidio with GiNZA": lambda text: presidio.analyzer_engine.analyze(text, "ja"),
        "Session.mask": piigate.Session().mask,
    }
    for call in contenders.values():
        for text in samples[:WARM_UP]:
            call(text)
    times = {name: [] for name in contenders}
    for turn in range(ROUNDS):
        for name, call in contenders.items():
            times[name] += [milliseconds(call, text) for text in samples[WARM_UP + turn :: ROUNDS]]
    medians = {name: list(map(statistics.median, zip(*times[name], strict=True))) for name in times}
    peer_clock, peer_cpu = medians["Presidio with GiNZA"]
    rows = [
        (name, clock, cpu, peer_clock / clock, peer_cpu / cpu)
        for name, (clock, cpu) in medians.items()
    ]
    print(f"{machine()}; medians of {calls} calls\n")
    show(rows, ["", "ms", "CPU ms", "Times as fast", "In CPU time"], ",.2f")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 300)
