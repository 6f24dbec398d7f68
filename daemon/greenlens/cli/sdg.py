"""The SDG index on a terminal."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

import click

from greenlens.cli.output import plain

if TYPE_CHECKING:
    from greenlens.records.scorecard import GoalIndex, SdgIndex

_POINTS_PER_CELL = 5
_WIDTH = 100
_INDENT = " " * 6


def print_sdg_index(index: SdgIndex) -> None:
    """The goals from strongest to weakest, each with its key phrases and its top passage."""
    click.secho("SDG index, 0 to 100", bold=True)
    click.echo(textwrap.fill(index.rule, _WIDTH, initial_indent="  ", subsequent_indent="  "))
    for goal in sorted(index.goals, key=lambda goal: -(goal.score or 0)):
        if goal.score is not None:
            _print_goal(goal, goal.score)
    click.echo()


def _print_goal(goal: GoalIndex, score: int) -> None:
    bar = click.style(("#" * round(score / _POINTS_PER_CELL)).ljust(100 // _POINTS_PER_CELL, "."), fg="cyan")
    note = " (keywords only, at most 50)" if goal.keywords_only else ""
    click.echo(f"  {goal.goal:>2}  {goal.name:<40} {bar} {score:>3} {goal.band}{note}")
    if goal.phrases:
        _print_detail(", ".join(goal.phrases))
    for passage in goal.passages[:1]:
        _print_detail(f"p. {passage.page}: {passage.text}" if passage.page else passage.text)


def _print_detail(text: str) -> None:
    line = plain(text)
    room = _WIDTH - len(_INDENT)
    click.secho(_INDENT + (line if len(line) <= room else line[: room - 3] + "..."), dim=True)
