"""Results as terminal text, JSON, diagrams and pictures. Private."""
