"""From what a document states to the value and the origin of every input."""
