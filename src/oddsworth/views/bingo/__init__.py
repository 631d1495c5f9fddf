"""Dice bingo's results, shown."""
