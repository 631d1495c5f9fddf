"""Exact odds and best play for games of chance and deduction."""

from oddsworth.core.errors import InputError, LimitError, OddsworthError, RulesError
from oddsworth.core.numbers import Bounds, Estimate

__all__ = ["Bounds", "Estimate", "InputError", "LimitError", "OddsworthError", "RulesError"]
