"""A record's statuses, and the moves between them. `services.chains` holds every save to this table."""

IN_FORCE = "accepted"
RETIRED = ("rejected", "deprecated", "superseded")
UNSAVED = ""

# A record may also keep the status that it has.
MOVES = {
    UNSAVED: ("proposed", "accepted", "rejected", "deprecated", "superseded"),  # a past decision may be written down
    "proposed": ("accepted", "rejected", "superseded"),
    "accepted": ("proposed", "rejected", "deprecated", "superseded"),
    "rejected": ("proposed", "accepted", "superseded"),
    "deprecated": ("proposed", "accepted", "superseded"),
    "superseded": ("proposed", "accepted", "rejected", "deprecated"),  # only while no successor is in force
}


def can_move(before: str, after: str) -> bool:
    return after == before or after in MOVES[before]
