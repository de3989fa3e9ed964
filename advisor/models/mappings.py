"""What a team has said about its files' layouts, so that it is asked once."""

from django.db import models


class RememberedMapping(models.Model):
    """It holds column names, units and outcome words, and nothing else of a file."""

    kind = models.CharField(max_length=10)  # "log" or "pilot"
    headers = models.CharField(max_length=64)  # their digest
    mapping = models.JSONField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("kind", "headers"), name="one_mapping_for_each_layout"),)
