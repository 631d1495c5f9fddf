"""Real seasons: who is in them, what happened, and which solutions still fit. Private."""
