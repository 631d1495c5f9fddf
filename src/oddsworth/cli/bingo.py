"""`oddsworth bingo`."""

from oddsworth.cli.options import group

app = group("Dice bingo: tournaments and replays.")
