"""A contest kept in one SQLite file: its entries, its leaderboard and its champions."""
