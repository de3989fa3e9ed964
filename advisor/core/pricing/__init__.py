"""From a document to money: the meter prices calls, and the comparison picks the best option."""
