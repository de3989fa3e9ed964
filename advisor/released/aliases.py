"""The released name of an attribute that has been renamed."""

from typing import Any


def alias(name: str) -> Any:
    """A property, since Django then takes the old name as a keyword of the model too."""
    return property(lambda self: getattr(self, name), lambda self, value: setattr(self, name, value))
