"""`oddsworth ayto`."""

from typing import Annotated

import typer

from oddsworth.cli.options import AsJson, Seed, group
from oddsworth.cli.output import progress_bar, show

app = group('"Are You the One?": play the matching puzzle, or track a real season.')

Couples = Annotated[int, typer.Option(metavar="N", help="People on each side, from 2 to 11.")]
Days = Annotated[int, typer.Option(metavar="N", help="Days to find the matching in.")]
StrategyName = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="entropy (most information), minimax (smallest worst case) or best (now minimax).",
    ),
]
SolverSeed = Annotated[
    int, typer.Option(metavar="N", help="Vary the solver's search; --seed draws the secrets.")
]


@app.command()
def play(
    couples: Couples = 10,
    days: Days = 10,
    strategy: StrategyName = "best",
    games: Annotated[
        int, typer.Option(metavar="N", help="With more than one, print a summary of them all.")
    ] = 1,
    seed: Seed = None,
    solver_seed: SolverSeed = 0,
    as_json: AsJson = False,
) -> None:
    """Narrate one game, or measure a strategy over many.

    Each day has a booth, which tells whether one couple is a match, and then a ceremony, which
    seats everyone and lights a beam for each right couple. Lighting every beam wins.
    """
    from oddsworth import ayto
    from oddsworth.views import ayto as views

    if games == 1:
        game = ayto.play(
            couples=couples, days=days, strategy=strategy, seed=seed, solver_seed=solver_seed
        )
        show(views.game_json(game) if as_json else views.game_report(game))
        return
    with progress_bar() as progress:
        tally = ayto.play_many(
            games,
            couples=couples,
            days=days,
            strategy=strategy,
            seed=seed,
            solver_seed=solver_seed,
            progress=progress,
        )
    show(views.tally_json(tally) if as_json else views.tally_report(tally))
