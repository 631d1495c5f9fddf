"""Commands for games written as rules."""

import typer

app = typer.Typer()
