"""A record's real months, for the tests in which it was built at once and live from the first of them."""

from advisor.core.analysis.course import Course, Progress
from advisor.records.data import ProgressData


def live(document, chosen, months=()):
    first = min((month.month for month in months), default=None)
    return Course.of(document, chosen, months, Progress(first, first, is_built=bool(months)))


def said_live(file):
    """A record's file, once its actuals are in place."""
    first = min((actual.month for actual in file.actuals), default=None)
    file.progress = ProgressData(start_month=first, went_live=first, build_finished=first is not None)
    return file


def enter_first_live_month(record, month, **figures):
    from advisor.services.actuals import enter_actuals, say_progress  # the core's tests need no database

    say_progress(record, "", start_month=month, went_live=month, build_finished=True)
    enter_actuals(record, month, "", **figures)
