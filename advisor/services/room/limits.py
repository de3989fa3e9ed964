"""The limits that docs/room.md states. Wrong codes are in accounts/throttle.py."""

from datetime import timedelta

LIFE = timedelta(hours=12)
MOST_GUESTS = 60
MOST_ROUNDS = 200
LONGEST_NAME = 40
LONGEST_OBJECTION = 500
MOST_ANSWERS_A_MINUTE = 30
MOST_LOOKS_A_MINUTE = 240  # an open page looks 60 times
