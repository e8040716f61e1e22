"""A runtime for OpenAI Privacy Filter (OPF). Importing this package loads no model library."""

from typing import TYPE_CHECKING

from piigate.errors import needs_extra

if TYPE_CHECKING:
    from pathlib import Path

    from piigate.opf.tagger import Tagger

MODEL = "openai/privacy-filter"
REVISION = "7ffa9a043d54d1be65afb281eddf0ffbe629385b"

# OPF's categories under our labels. Scoring drops URL and SECRET; masking hides them.
LABEL_MAP = {
    "private_person": "PERSON",
    "private_address": "ADDRESS",
    "private_phone": "PHONE",
    "private_email": "EMAIL",
    "account_number": "ID",
    "private_date": "DATE",
    "private_url": "URL",
    "secret": "SECRET",
}


def load(
    model: "str | Path" = MODEL, *, revision: str | None = None, device: str | None = None
) -> "Tagger":
    """Load a transformers folder or Hugging Face repository, on CUDA if there is one."""
    with needs_extra("opf"):
        from piigate.opf.checkpoint import find_checkpoint, load_network
        from piigate.opf.tagger import Tagger
        from piigate.opf.tokenizer import Tokenizer

    folder = find_checkpoint(model, revision)
    return Tagger(load_network(folder, device), Tokenizer(folder / "tokenizer.json"))
