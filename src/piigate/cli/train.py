"""Train the built-in kind of detector from a recipe, and save it as a candidate."""

import argparse
from pathlib import Path

from piigate import progress
from piigate.project import Project
from piigate.wording import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", metavar="RECIPE", type=Path, help="a TOML file")


def run(args: argparse.Namespace) -> None:
    from piigate.training.job import train
    from piigate.training.recipe import read_recipe

    recipe = read_recipe(args.recipe)
    project = Project.find()
    trained = train(project, recipe, progress.bar)
    if trained.left_out:
        print(
            f"Left out {counted(trained.left_out, 'document')} sharing text with an evaluation set."
        )
    print(f"Trained on {counted(trained.documents, 'document')}, and saved in {trained.folder}.")
    print(f"Judge it with: pytest gates --candidate {recipe.name}")
