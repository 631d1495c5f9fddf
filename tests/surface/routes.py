"""The site's surface: its pages, and each route's parameters and JSON keys."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter

from oddsworth.web.app import create_app
from oddsworth.web.settings import Settings


def lines():
    with TemporaryDirectory() as folder:
        app = create_app(Settings(Path(folder, "contest.db"), Path(folder)))
        api = app.openapi()
    yield from (f"site GET {path}" for path in _pages())
    for path, methods in api["paths"].items():
        for method, route in methods.items():
            yield from _route(f"site {method.upper()} {path}", route, api)


def _pages():
    """OpenAPI leaves them out, and how an app holds its routers varies with FastAPI's version."""
    modules = [module for name, module in sys.modules.items() if name.startswith("oddsworth.web")]
    routers = {id(r): r for m in modules for r in vars(m).values() if isinstance(r, APIRouter)}
    for router in routers.values():
        for route in router.routes:
            if not getattr(route, "include_in_schema", True):
                yield route.path


def _route(name, route, api):
    yield name
    for parameter in route.get("parameters", ()):
        need = "needs" if parameter.get("required") else "takes"
        yield f"{name} {need} {parameter['name']} in its {parameter['in']}"
    if body := route.get("requestBody", {}).get("content", {}).get("application/json"):
        yield from (f"{name} takes {key}" for key in _keys(body["schema"], api))
    for status, response in route["responses"].items():
        if status.startswith("2"):
            yield f"{name} gives {status}"
            body = response.get("content", {}).get("application/json", {})
            yield from (f"{name} gives {key}" for key in _keys(body.get("schema", {}), api))


def _keys(schema, api, path="", within=()):
    if (reference := schema.get("$ref")) and reference not in within:
        model = api["components"]["schemas"][reference.rpartition("/")[2]]
        yield from _keys(model, api, path, (*within, reference))
    for kind in ("anyOf", "oneOf", "allOf"):
        for choice in schema.get(kind, ()):
            yield from _keys(choice, api, path, within)
    for kind, step in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(kind), dict):
            yield from _keys(schema[kind], api, path + step, within)
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from _keys(inner, api, f"{path}.{key}", within)
