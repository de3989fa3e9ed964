"""A released method whose work has become a service."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def moved_to(address: str) -> Callable[..., Any]:
    """Calls "module:function" with the instance first. It is looked up late, since services import the models."""
    module, _, name = address.partition(":")

    def method(*args: Any, **keywords: Any) -> Any:
        return getattr(import_module(f"advisor.{module}"), name)(*args, **keywords)

    return method
