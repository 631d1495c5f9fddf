"""The season tracker, and games against the oracle."""

from fastapi import APIRouter

from oddsworth.web.seasons import changes, keeping, pages, questions

__all__ = ["router"]

router = APIRouter()
router.include_router(pages.router)
for part in (keeping, changes, questions):
    router.include_router(part.router, prefix="/api/seasons", tags=["seasons"])
