import io

import pytest

from piigate.masking import Masker, Source


@pytest.fixture
def masked(tmp_path):
    """Save a text under a name, and mask it with the built-in detector."""

    def run(text, name="a.csv", **options):
        path = tmp_path / name
        path.write_text(text, "utf-8")
        output = io.BytesIO()
        list(Source(path).process(Masker(**options), output))
        return output.getvalue().decode()

    return run
