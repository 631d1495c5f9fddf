"""The library's surface: a line for each name, member and parameter.

Annotations are left out: how they print depends on the version of Python.
"""

import dis
import inspect
import re
from functools import cache, cached_property
from importlib import import_module

MODULES = ("oddsworth", "oddsworth.ayto", "oddsworth.bingo", "oddsworth.games")

_PROTOCOLS = {"__bool__", "__call__", "__contains__", "__enter__", "__float__", "__getitem__"}
_PROTOCOLS |= {"__iter__", "__len__"}


def lines():
    for name, thing in _public().items():
        yield from describe(name, thing)


@cache
def _public():
    modules = map(import_module, MODULES)
    return {f"{m.__name__}.{name}": getattr(m, name) for m in modules for name in m.__all__}


def describe(name, thing):
    if inspect.isclass(thing):
        yield from _class(name, thing)
    elif inspect.isfunction(thing):
        yield from _call(name, thing)
    else:
        yield name


def _class(name, kind):
    yield f"{name} is a class"
    for base in kind.__mro__[1:]:
        if issubclass(base, Exception) or base is tuple:
            yield f"{name} is a {base.__name__}"
    if _is_made_by_users(name, kind):
        yield from _call(name, kind)
    yield from _members(name, kind)


def _members(name, kind, within=()):
    """A class with no public name is described under each member that hands it out."""
    if issubclass(kind, tuple):  # Unpacking would break if a tuple grew.
        yield f"{name} unpacks to {', '.join(kind._fields)}"
    for member, (owner, value) in _offered(kind).items():
        if inspect.isroutine(value) and not isinstance(value, cached_property):
            yield from _call(f"{name}.{member}", getattr(kind, member))
        else:
            yield f"{name}.{member}"
        for inner in _unnamed_classes(owner, member, value) - {kind, *within}:
            yield from _members(f"{name}.{member} ->", inner, (*within, kind))


def _unnamed_classes(owner, member, value):
    function = getattr(value, "fget", None) or getattr(value, "func", value)
    note = inspect.get_annotations(owner).get(member)
    if inspect.isfunction(function):
        note = inspect.get_annotations(function).get("return")
    words = re.findall(r"\w+", getattr(note, "__name__", "") if type(note) is type else str(note))
    found = (_class_called(word, owner) for word in words)
    return {kind for kind in found if kind and kind not in _public().values()}


def _class_called(word, owner):
    """It may be imported for type checkers alone, so the owner's source says where it is."""
    module = inspect.getmodule(owner)
    if home := re.search(rf"from (oddsworth\S+) import .*\b{word}\b", inspect.getsource(module)):
        module = import_module(home[1])
    kind = getattr(module, word, None)
    return kind if inspect.isclass(kind) and kind.__module__.startswith("oddsworth.") else None


def _is_made_by_users(name, kind):
    """Results are only read, so how they are made is free to change."""
    made = ("Board", "Bounds", "Chance", "Choice", "Contest", "End", "Estimate", "Gain", "Rules")
    return name.startswith("oddsworth.games.") or kind.__name__ in (*made, "Season", "Solver")


def _offered(kind):
    """Each public member, with the class of ours that defines it. `__init__` may set some."""
    found = {}
    for base in reversed(kind.__mro__):
        if base.__module__.partition(".")[0] == kind.__module__.partition(".")[0]:
            own = dict.fromkeys([*_assigned(base), *inspect.get_annotations(base)]) | {**vars(base)}
            found |= {member: (base, value) for member, value in own.items()}
    return {k: v for k, v in found.items() if not k.startswith("_") or k in _PROTOCOLS}


def _assigned(kind):
    start = vars(kind).get("__init__")
    steps = dis.get_instructions(start) if inspect.isfunction(start) else ()
    return [step.argval for step in steps if step.opname == "STORE_ATTR"]


def _call(name, function):
    """A line a parameter, so that a new optional one is an addition, and a required one is not."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    needed = [p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
    yield f"{name}() needs {', '.join(needed) or 'nothing'}"
    for position, parameter in enumerate(parameters, 1):
        default = "" if parameter.default is parameter.empty else f"={_spelt(parameter.default)}"
        how = {
            "POSITIONAL_ONLY": f"at {position}, not by name",
            "POSITIONAL_OR_KEYWORD": f"at {position}",
            "KEYWORD_ONLY": "by name",
            "VAR_POSITIONAL": "as *",
            "VAR_KEYWORD": "as **",
        }
        yield f"{name}() takes {parameter.name}{default} {how[parameter.kind.name]}"


def _spelt(default):
    return "a function" if inspect.isroutine(default) else repr(default)
