"""How `guesses`, flips and workings name a table or an input, such as options.Agent.steps.0.max_turns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

_NAMED_TABLES = ("options", "models", "board")


@dataclass(frozen=True)
class InputPath:
    """Build one with `/`, as in `InputPath.option("Agent") / "steps" / 0`, and spell it with `str`."""

    parts: tuple[str | int, ...] = ()

    @classmethod
    def task(cls) -> Self:
        return cls(("task",))

    @classmethod
    def option(cls, name: str) -> Self:
        return cls(("options", name))

    @classmethod
    def model(cls, name: str) -> Self:
        return cls(("models", name))

    @classmethod
    def row(cls, name: str) -> Self:
        return cls(("board", name))

    @classmethod
    def parse(cls, text: str, names: Iterable[str] = ()) -> Self:
        """A name may itself hold dots, so give the `names` of the options or models that the text could mean."""
        table, _, rest = text.partition(".")
        head = [table]
        if table in _NAMED_TABLES:
            fitting = [name for name in names if f"{rest}.".startswith(f"{name}.")]
            if fitting:
                head.append(max(fitting, key=len))
                rest = rest[len(head[1]) + 1 :]
        keys = rest.split(".") if rest else []
        return cls((*head, *(int(key) if key.isdecimal() else key for key in keys)))

    def __truediv__(self, part: str | int) -> Self:
        return type(self)((*self.parts, part))

    def __str__(self) -> str:
        return ".".join(str(part) for part in self.parts)

    @property
    def option_name(self) -> str | None:
        """The option that the path leads into, if any."""
        return str(self.parts[1]) if len(self.parts) > 1 and self.parts[0] == "options" else None
