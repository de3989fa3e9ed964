"""Each record's months, kept so that the portfolio can add them up in one query. See records/portfolio_months.py."""

from django.db import models

from advisor.models.records import Record


class CalendarStep(models.Model):
    """By how much a month of the record's calendar differs from the month before."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="calendar_steps")
    month = models.CharField(max_length=7)
    cash = models.FloatField()
    hours_freed = models.FloatField()


class Outturn(models.Model):
    """What a month really came to, by the last recheck, and what the calendar had for it."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="outturns")
    month = models.CharField(max_length=7)
    cash = models.FloatField()
    hours_freed = models.FloatField()
    forecast_cash = models.FloatField()
    forecast_hours_freed = models.FloatField()
