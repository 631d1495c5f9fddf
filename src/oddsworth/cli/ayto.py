"""`oddsworth ayto`."""

from oddsworth.cli.options import group

app = group('"Are You the One?": play the matching puzzle.')
