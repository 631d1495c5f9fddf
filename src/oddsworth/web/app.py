"""The site: its three parts, behind one set of guards."""

from importlib import metadata

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response

from oddsworth.core.errors import OddsworthError
from oddsworth.core.text import shorten
from oddsworth.web import bingo, games, seasons
from oddsworth.web.guards import Guards
from oddsworth.web.pages import page, refusal
from oddsworth.web.settings import Settings
from oddsworth.web.workshop import Workshop

router = APIRouter(include_in_schema=False)


def create_app(settings: Settings) -> FastAPI:
    # FastAPI's own pages for the API load their scripts from a CDN.
    version = metadata.version("oddsworth")
    app = FastAPI(title="Oddsworth", version=version, docs_url=None, redoc_url=None)
    app.state.settings, app.state.workshop = settings, Workshop(settings.limits)
    app.add_middleware(Guards, settings=settings)
    for kind in (HTTPException, OddsworthError, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.mount("/static", StaticFiles(packages=[("oddsworth.web", "static")]))
    app.include_router(router)
    app.include_router(bingo.router)
    app.include_router(games.router)
    app.include_router(seasons.router)
    return app


@router.get("/")
async def home(request: Request) -> HTMLResponse:
    return page(request, "home.html")


@router.get("/docs")
async def reference(request: Request) -> HTMLResponse:
    return page(request, "reference.html", api=request.app.openapi())


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
        error = HTTPException(422, "\n".join(shorten(fault, 200) for fault in faults))
    elif not isinstance(error, HTTPException):
        error = HTTPException(400, str(error))
    return refusal(request, error)
