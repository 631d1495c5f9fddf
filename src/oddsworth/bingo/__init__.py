"""Dice bingo."""
