"""The result that pages, charts, exports and records read, and its sentences."""
