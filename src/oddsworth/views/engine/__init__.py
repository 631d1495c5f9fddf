"""The engine's results, shown."""
