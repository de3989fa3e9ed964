"""Logs of agent runs, in any known format, to their numbers. Nothing else in a log is kept."""

from advisor.runlogs.columns import COLUMNS, TEMPLATE_CSV, VOCABULARY
from advisor.runlogs.log import Log
from advisor.runlogs.read import read_logs

__all__ = ["COLUMNS", "TEMPLATE_CSV", "VOCABULARY", "Log", "read_logs"]
