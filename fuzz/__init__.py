"""Fuzzing of the board and season readers: `make fuzz`."""
