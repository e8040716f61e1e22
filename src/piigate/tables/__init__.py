"""Understanding tables and forms: their layout, and what each column holds.

`reader` leads. `layout` sorts cells into fields, `model` decides each field, and `values` says
which values fit the decision. docs/tables.md describes the whole.
"""
