"""The game explorer."""

from oddsworth.web.games.routes import router

__all__ = ["router"]
