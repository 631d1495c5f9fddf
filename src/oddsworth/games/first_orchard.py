"""HABA's First Orchard."""

from dataclasses import dataclass

from oddsworth.games.orchard import Orchard


@dataclass(frozen=True)
class FirstOrchard(Orchard):
    """Orchard for toddlers: pick all the fruit before the raven walks in.

    The die has a face for each tree, a basket and a raven. A tree's face picks one of its fruit, if
    it has any. The basket picks one fruit of the players' choice. The sixth raven loses the game.
    """

    fruit: int = 4
    ravens: int = 6
    basket: int = 1
