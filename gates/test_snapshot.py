"""Someone has read every span that changes between the baseline and the candidate."""

import pytest


@pytest.mark.snapshot("changes")
def test_span_changes_are_reviewed(case, reviewed):
    if case.changes:
        assert case.changes == reviewed, case.how_to_accept
