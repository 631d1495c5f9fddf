"""One quantity's value at every node, as the numbers that users see."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from oddsworth.core.numbers import Bounds
from oddsworth.core.work import Progress
from oddsworth.engine.endless import recurring_signs
from oddsworth.engine.equations import Equations, to_fraction
from oddsworth.engine.exact import solve_exactly
from oddsworth.engine.graph import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Totals:
    """Solved equations. Where a total `rises` or `falls` without end, its value is a dummy."""

    equations: Equations
    pick: Ints
    values: NDArray[Any]  # Fractions, with None where they were not wanted; or floats.
    rises: Flags
    falls: Flags
    progress: Progress

    @classmethod
    def of_chain(
        cls, equations: Equations, exact: bool, progress: Progress, wanted: Flags | None = None
    ) -> Totals:
        """Solve equations that have no choices left."""
        signs = recurring_signs(equations)
        rises, falls = equations.graph.reaching(signs > 0), equations.graph.reaching(signs < 0)
        finite = equations.without(rises | falls)
        pick = finite.graph.first[:-1]
        if exact:
            values = solve_exactly(finite, pick, progress, wanted)
        else:
            from oddsworth.engine.floating import approximate

            values = approximate(finite, pick, progress)
        return cls(finite, pick, values, rises, falls, progress)

    def negated(self) -> Totals:
        return replace(
            self,
            equations=self.equations.negated(),
            values=-self.values,
            rises=self.falls,
            falls=self.rises,
        )

    def covers(self, node: int) -> bool:
        return self.values[node] is not None

    def at(self, node: int) -> Fraction | Bounds | None:
        """The value, or None if it is infinite or undefined."""
        if self.rises[node] or self.falls[node]:
            return None
        if self.values.dtype == object:
            return to_fraction(self.values[node])
        low, high = self._bounds
        return Bounds(float(low[node]) + 0.0, float(high[node]) + 0.0)

    def why_none(self, node: int) -> str | None:
        """'infinite', 'minus infinity' or 'undefined' where there is no value."""
        words = (None, "infinite", "minus infinity", "undefined")
        return words[int(self.rises[node]) + 2 * int(self.falls[node])]

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        from oddsworth.engine.floating import lower_bound, upper_bound

        arguments = self.equations, self.pick, self.values, self.progress
        return lower_bound(*arguments), upper_bound(*arguments)
