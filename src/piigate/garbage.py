"""Python's cycle collector, in the processes that piigate owns. The library leaves it alone."""

import gc


def collect_rarely() -> None:
    """A full collection walks every span of every set. Young cycles are still freed promptly."""
    gc.set_threshold(2_000, 10, 1_000)
