"""Where an input's value comes from, and the tables that say so for each of their inputs."""

import copy
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, PlainValidator

from advisor.core.document.inputs import Input, Table
from advisor.core.figure import Num

Kind = Literal[
    "typed", "default", "guess", "taken", "copied", "carried", "house", "track_record", "catalogue", "measured", "pilot"
]
_MARK = Input(
    "Origin",
    "choice",
    choices=("typed", "default", "guess", "taken", "copied", "carried", "house", "track_record", "measured"),
)
_RETYPED = "retyped"
_WORDS = {
    "taken": "taken from {}",
    "copied": "copied from {}",
    "carried": "given for another shape: {}",
    "house": "house default",
    "track_record": "by the track record",
    "measured": "measured from {}",
}


@dataclass(frozen=True)
class Origin:
    kind: Kind
    is_stored: bool = False  # the value stays as it is. Any other is worked out again whenever its inputs change
    words: str = ""  # a few, to stand beside the field
    note: str = ""  # a sentence, for the working
    source: str = ""  # the name of the option or model that it was taken or copied from
    asked_as: str = ""  # the key of `[start]` whose field sets it

    @property
    def is_the_teams(self) -> bool:
        """Whether someone gave or measured it for this input, so that it needs no confirming."""
        return self.kind not in ("default", "guess", "taken", "catalogue")

    @property
    def mark(self) -> str:
        """As a document's `origins` spells it."""
        if self == RETYPED:
            return _RETYPED
        return f"{self.kind} from {self.source}" if self.source else self.kind

    @classmethod
    def from_mark(cls, mark: Any) -> Self:
        if mark == _RETYPED:
            return cls("typed", is_stored=True, note=RETYPED.note)
        named, _, source = Input("Origin", "text", high=300).check(mark).partition(" from ")
        kind = _MARK.check(named)
        return cls(kind, is_stored=True, words=_WORDS.get(kind, "").format(source or "another option"), source=source)


LOGGED = Origin("measured", words="in the log")
TYPED, HELD_GUESS = Origin("typed", is_stored=True), Origin("guess", is_stored=True)
DEFAULT, CATALOGUE = Origin("default"), Origin("catalogue")
# A share that a pilot measured on an earlier design is in use until the team types one, which is then marked so.
STARTING = Origin(
    "guess", words="from the pilot of an earlier design", note="A pilot measured it on an earlier design."
)
RETYPED = Origin("typed", is_stored=True, note="It was typed after the design that the pilot measured had changed.")


class Resolved(NamedTuple):
    value: Num
    origin: Origin


class InputTable(Table):
    """Once resolved, each attribute holds the value that is priced, and `states` is true unless that is a default.

    An input's *own* value is typed, guessed or taken. A pilot or the track record may put another in use.
    """

    origins: dict[str, Annotated[Origin, PlainValidator(Origin.from_mark)]] = Field(default_factory=dict)

    # No keys of a file: resolving sets them.
    left_to_us: ClassVar[frozenset[str]] = frozenset()  # the inputs that take our guess, whenever we have one
    displaced: ClassVar[dict[str, Resolved]] = {}  # own values that are not the ones in use

    def origin(self, key: str) -> Origin:
        """Of the value in use."""
        return self.origins.get(key) or (TYPED if self.states(key) else DEFAULT)

    def own(self, key: str) -> Resolved:
        return self.displaced.get(key) or self.in_use(key)

    def in_use(self, key: str) -> Resolved:
        return Resolved(getattr(self, key), self.origin(key))

    def is_guess(self, key: str) -> bool:
        return self.own(key).origin.kind == "guess"

    def with_input(self, key: str, own: Resolved, in_use: Resolved | None = None) -> Self:
        """A copy, unchecked."""
        changed = copy.copy(self)
        value, origin = in_use or own
        changed.__dict__.update({key: value, "origins": self.origins | {key: origin}})
        if in_use:
            changed.__dict__["displaced"] = self.displaced | {key: own}
        if origin in (DEFAULT, CATALOGUE):
            changed.__pydantic_fields_set__.discard(key)
        else:
            changed.__pydantic_fields_set__.add(key)
        return changed

    def holding(self, key: str, value: Num) -> Self:
        """A copy in which the input's own value is this one, and follows no other. A guess is still a guess."""
        origin = self.own(key).origin
        own = Resolved(value, TYPED if origin in (DEFAULT, CATALOGUE) else replace(origin, is_stored=True))
        in_use = Resolved(getattr(self, key), self.origin(key)) if key in self.displaced else None
        return self.with_input(key, own, in_use)
