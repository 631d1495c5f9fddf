"""A bingo tournament's ranking, for the terminal and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Protocol

from rich.console import Group
from rich.table import Table
from rich.text import Text

from oddsworth.bingo import Board, Rules, Tournament
from oddsworth.bingo.field import blocked
from oddsworth.bingo.rules import STANDARD
from oddsworth.core.text import plural, shorten
from oddsworth.views.numbers import Json, evidence, interval, number_json, percent
from oddsworth.views.terminal import headline, note, report, table, text


class _Player(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def board(self) -> Board: ...


def ranking(tournament: Tournament) -> Group:
    """Who won most, then everyone's wins, share and interval."""
    footnote = f"Boards that finish together split the win. Seed {tournament.seed}."
    return report(
        Group(*_verdict(tournament)),
        _standings(tournament),
        never_win(tournament.players),
        house_rules(tournament.rules),
        note(footnote),
    )


def ranking_json(tournament: Tournament) -> Json:
    """`games`, `seed`, `rules` and `players`, best first."""
    players = [
        player_json(player.name, player.board)
        | {"wins": player.wins, "share": number_json(player.share)}
        for player in tournament.players
    ]
    rules = rules_json(tournament.rules)
    return {"games": tournament.games, "seed": tournament.seed, "rules": rules, "players": players}


def rules_json(rules: Rules) -> Json:
    """`dice`, `numbers`, `marking` and `size`."""
    return asdict(rules) | {"numbers": list(rules.numbers)}


def house_words(rules: Rules) -> str:
    """States the rules, unless they are the standard ones."""
    return "" if rules == STANDARD else f"House rules: {rules}."


def house_rules(rules: Rules) -> Text | None:
    """The same as a line of a report."""
    return text(words) if (words := house_words(rules)) else None


def board_json(board: Board) -> list[list[int]]:
    """A list of rows."""
    return [list(row) for row in board.rows]


def player_json(name: str, board: Board) -> Json:
    """The keys that every player has."""
    return {"name": name, "board": board_json(board), "can_win": board.can_win}


def never_win(players: Sequence[_Player]) -> Text | None:
    """Points out the boards that can never win, if there are any."""
    stuck = {player.name: player.board for player in players if not player.board.can_win}
    if not stuck:
        return None
    return text(f"{listing(list(stuck))} can never win: {blocked(stuck.values())}.", "yellow")


def listing(names: Sequence[str], most: int = 6) -> str:
    """'Ann', 'Ann and Bo', or 'Ann, Bo, Cy and 40 others'."""
    shown = [shorten(name, 40) for name in names[:most]]
    if len(names) > most:
        shown.append(plural(len(names) - most, "other"))
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _verdict(tournament: Tournament) -> list[Text]:
    """The leader, with a caution when the lead may be luck."""
    first, *others = tournament.players
    lines = [
        headline(
            f"{first.name} wins {percent(first.share)} of {plural(tournament.games, 'game')} "
            f"({evidence(first.share, share=True)})."
        )
    ]
    if close := [player.name for player in others if player.share.high > first.share.low]:
        lines.append(text(f"Too close to call against {listing(close, 3)}: try more --games."))
    return lines


def _standings(tournament: Tournament) -> Table:
    """One row a player. Equal wins share a place."""
    grid = table(">#", "Player", "Board", ">Wins", ">Share", ">95% interval")
    grid.collapse_padding = True
    places: dict[float, int] = {}
    for place, player in enumerate(tournament.players, 1):
        cells = (
            str(places.setdefault(player.wins, place)),
            player.name,
            str(player.board),
            f"{player.wins:,.1f}",
            percent(player.share),
            interval(player.share, share=True) if player.board.can_win else "can never win",
        )
        grid.add_row(*map(text, cells))
    return grid
