"""The public corpora that the recipes train on: where each comes from, and how it is prepared."""
