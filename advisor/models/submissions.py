"""Forms that were sent lately, so that a repeat of one can be led to its first result."""

from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """It holds digests alone: neither the form's token, nor anything that was typed."""

    digest = models.CharField(max_length=64, primary_key=True)  # of the token, the address and all that was sent
    form = models.CharField(max_length=64, db_index=True)  # the digest of the token alone
    started_at = models.DateTimeField(default=timezone.now, db_index=True)
    result = models.JSONField(null=True)  # null while the first request is at work
