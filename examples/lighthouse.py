"""Lighthouse, the game of docs/tutorial.md."""

from dataclasses import dataclass
from typing import NamedTuple

from oddsworth import Chance, Choice, End, Step


class Boat(NamedTuple):
    miles: int  # Still to go.
    oil: int  # Left in the lighthouse's lamp.


@dataclass(frozen=True)
class Lighthouse:
    """Bring the boat home before the lamp burns out."""

    miles: int = 10
    oil: int = 3

    def start(self) -> Boat:
        return Boat(self.miles, self.oil)

    def step(self, now: Boat) -> Step[Boat]:
        miles, oil = now
        if miles == 0:
            return End("win")
        if oil == 0:
            return End("lose")
        row = Chance(
            {"ahead": Boat(miles - 1, oil), "calm": now, "burn": Boat(miles, oil - 1)},
            weights={"ahead": 3, "calm": 2, "burn": 1},
        )
        sail = Chance(
            {
                "gust": Boat(max(miles - 4, 0), oil),
                "squall": Boat(min(miles + 1, self.miles), oil - 1),
            }
        )
        return Choice({"row": row, "sail": sail})


def always_row(state: Boat, path: tuple[str, ...], labels: tuple[str, ...]) -> str:
    return "row"


def always_sail(state: Boat, path: tuple[str, ...], labels: tuple[str, ...]) -> str:
    return "sail"
