"""Games and seasons of "Are You the One?", shown."""
