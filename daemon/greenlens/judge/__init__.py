"""Judging: from labelled sentences to findings, verdicts and scores. Nothing here reads a document or stores one."""

RULES_VERSION = "4"
"""Raise it when a rule or a word list changes, so that a stored result is not taken for a current one."""
