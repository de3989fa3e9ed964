"""The import hook that answers for a released module from the table of moves."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial, wraps
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import FunctionType, ModuleType
from typing import Any

from advisor.released.moves import MOVES, Move


def keep_released_names() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        move = MOVES.get(name.removeprefix("advisor.")) if name.startswith("advisor.") else None
        if move is None:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.loader is None:  # the file is gone, though an upgrade may have left its folder
            spec = ModuleSpec(name, None, is_package=True)
        spec.loader = _Loader(move, spec.loader)  # type: ignore[assignment]
        return spec


class _Loader:
    """Runs the module's file, if it still has one, and looks up the names that it lacks in their new homes."""

    def __init__(self, move: Move, file_loader: Any) -> None:
        self.move, self.file_loader = move, file_loader

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if self.file_loader:
            self.file_loader.exec_module(module)
        vars(module)["__getattr__"] = partial(_find, module, self.move)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file_loader, name)  # `get_source` and its like, for tracebacks


def _find(module: ModuleType, move: Move, name: str) -> Any:
    if name in move.renamed:
        home, _, new_name = move.renamed[name].partition(":")
        return _with_old_arguments(getattr(import_module(f"advisor.{home}"), new_name), move.arguments)
    if name == "__all__":  # for `import *`
        names = [*vars(module), *move.renamed, *(found for home in _homes(move) for found in vars(home))]
        return [found for found in names if not found.startswith("_")]
    if not name.startswith("__") and not _has_submodule(module, name):
        for home_module in _homes(move):
            if name in vars(home_module):
                return _with_old_arguments(getattr(home_module, name), move.arguments)
    raise AttributeError(f"module '{module.__name__}' has no attribute '{name}'")


def _has_submodule(module: ModuleType, name: str) -> bool:
    """`from package import submodule` asks for the attribute first. Loading the homes then could run in a circle."""
    return PathFinder.find_spec(name, vars(module).get("__path__", [])) is not None


def _homes(move: Move) -> Iterator[ModuleType]:
    return (import_module(f"advisor.{home}") for home in move.homes)


def _with_old_arguments(function: Callable[..., Any], new_names: dict[str, str]) -> Any:
    """The same function, called with the keywords that it was released with."""
    if not new_names or not isinstance(function, FunctionType):
        return function
    import inspect  # slow to load, and the hook loads with every command

    signature = inspect.signature(function)
    new_names = {old: new for old, new in new_names.items() if new in signature.parameters}
    if not new_names:
        return function

    @wraps(function)
    def as_released(*args: Any, **keywords: Any) -> Any:
        return function(*args, **{new_names.get(key, key): value for key, value in keywords.items()})

    old_names = {new: old for old, new in new_names.items()}
    parameters = [found.replace(name=old_names.get(key, key)) for key, found in signature.parameters.items()]
    as_released.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return as_released
