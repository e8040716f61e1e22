"""How a command that writes to a project opens it."""

from piigate import progress
from piigate.project import Project
from piigate.project.upgrading import upgrade


def open_project() -> Project:
    root = Project.find().root
    if notice := upgrade(root, progress.bar):
        print(notice, end="\n\n", flush=True)
    return Project(root, progress.bar)
