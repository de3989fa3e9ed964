"""The company's defaults, from which each new review starts."""

from typing import Self

from django.db import models


class HouseDefaults(models.Model):
    """There is one row at most."""

    values = models.JSONField(default=dict)  # see drafts/house.py
    version = models.PositiveIntegerField(default=0)
    changed_by = models.CharField(max_length=200, blank=True)

    @classmethod
    def current(cls) -> Self:
        return cls.objects.filter(pk=1).first() or cls(pk=1)
