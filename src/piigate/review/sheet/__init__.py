"""The review sheet: a workbook that a person fills in with no server."""
