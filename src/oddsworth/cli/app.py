"""The tree of commands. Commands import the library when they run, to keep `--help` quick."""

from typing import Annotated

import typer

from oddsworth.cli import (
    ayto,
    bingo,
    bingo_best,
    bingo_contest,
    bingo_odds,
    engine,
    examples,
    season,
    season_advice,
    season_keeping,
    serve,
    studio,
)
from oddsworth.cli.options import group

app = group("Exact odds and best play for games of chance and deduction.")
app.add_typer(engine.app)
app.add_typer(studio.app)
bingo.app.command()(bingo_best.best)
bingo.app.add_typer(bingo_contest.app)
bingo.app.command()(bingo_odds.odds)
app.add_typer(bingo.app, name="bingo")
ayto.app.command()(season.track)
ayto.app.command()(season_advice.advise)
ayto.app.command()(season_keeping.new)
ayto.app.command()(season_keeping.add)
app.add_typer(ayto.app, name="ayto")
app.command()(examples.examples)
app.command()(serve.serve)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print("oddsworth", metadata.version("oddsworth"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())
