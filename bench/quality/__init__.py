"""Scores colour transfer on photographs. docs/quality.md defines the suites and measures."""


class ScoreError(Exception):
    """A fault in the inputs or in the command under test, worded for the user."""
