"""Why a record or its actuals were not written. Each message is a sentence for the page."""


class NotSaved(ValueError):
    """Nothing was written."""


class Stale(NotSaved):
    """What is stored is not what the author was shown. They may send it again, once they have seen that."""
