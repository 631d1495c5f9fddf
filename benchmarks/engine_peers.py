"""The same games in other tools, each written as well as we know how."""

import tempfile
from fractions import Fraction
from functools import cache, reduce
from pathlib import Path

import icepool
import stormpy

# Like the rules file, this stops at either ending and counts rolls that change nothing.
LITTLE_COOPERATION = """
dtmc
module game
  pillars : [0..{pillars}] init {pillars};
  igloo : [0..{animals}] init 0;
  bridge : [0..{animals}] init 0;
  [] pillars > 0 & igloo < {animals} ->
      1/3 : (pillars' = pillars - 1)
    + 1/3 : (bridge' = min(bridge + 1, {animals} - igloo))
    + 1/3 : (igloo' = igloo + min(bridge, 1)) & (bridge' = max(bridge - 1, 0));
  [] pillars = 0 | igloo = {animals} -> true;
endmodule
label "win" = igloo = {animals};
"""


def storm_little_cooperation(animals: int, pillars: int) -> Fraction:
    """The chance of winning, by Storm's exact engine."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "game.pm")
        source.write_text(LITTLE_COOPERATION.format(animals=animals, pillars=pillars))
        program = stormpy.parse_prism_program(str(source))
    questions = stormpy.parse_properties('P=? [F "win"]', program)
    model = stormpy.build_model[stormpy.Rational](program, questions)
    answer = stormpy.model_checking(model, questions[0], only_initial_states=True)
    return Fraction(str(answer[model.initial_states[0]]).split()[0])  # Its bounds follow it.


def icepool_orchard(trees: int = 4, fruit: int = 10, ravens: int = 9, basket: int = 2) -> Fraction:
    """The chance of winning when the basket always picks from the fullest tree.

    Rolls that change nothing are left out, and the odds of each position are kept: with its own
    `repeat="inf"`, icepool solves one linear system, which takes over ten minutes.
    """

    def pick(left: tuple[int, ...], place: int) -> tuple[int, ...]:
        return tuple(sorted((*left[:place], max(left[place] - 1, 0), *left[place + 1 :])))

    @cache
    def won(left: tuple[int, ...], seen: int) -> icepool.Die:
        if not any(left) or seen == ravens:
            return icepool.Die([not any(left)])
        faces = [won(pick(left, place), seen) for place in range(trees) if left[place]]
        faces += won(reduce(pick, [trees - 1] * basket, left), seen), won(left, seen + 1)
        return icepool.Die(faces).simplify()

    return won((fruit,) * trees, 0).probability(True)
