"""Why a trial can't start."""


class TrialRefused(ValueError):
    """Its words name the cause, and what to do about it. Nothing has been called or spent."""
