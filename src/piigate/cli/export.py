"""Write a trained OPF candidate as a whole checkpoint, for transformers or OpenAI's `opf`."""

import argparse
from pathlib import Path

from piigate import adapter, opf
from piigate.errors import InputError, needs_extra
from piigate.project import Project


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="a trained OPF candidate, or the folder of its weights")
    add("folder", metavar="DIR", type=Path, help="a new or empty folder")
    add(
        "--format",
        choices=["transformers", "opf"],
        default="transformers",
        help="default: transformers",
    )
    add("--drop-bias", action="store_true", help="leave out the per-label bias, which opf lacks")


def _is_trained(folder: Path) -> bool:
    """`export` itself says why a model with the adapter is refused."""
    return opf.holds_model(folder) or (folder / adapter.FILE).is_file()


def run(args: argparse.Namespace) -> None:
    project = Project.nearest()
    places = [*([project.detectors / args.name] if project else []), Path(args.name)]
    model = next(filter(_is_trained, places), None)
    if model is None:
        raise InputError(
            f"{args.name} is neither a trained OPF candidate nor the folder of one. "
            'Train one from a recipe with model = "opf".'
        )
    with needs_extra("opf"):
        from piigate.opf.export import export

    export(model, args.folder, args.format, drop_bias=args.drop_bias)
    print(f"Wrote {args.folder}.")
