"""Starting a new gate project."""

from piigate.starter.creation import init_project

__all__ = ["init_project"]
