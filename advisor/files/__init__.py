"""Any file, to the rows of a table or to JSON values. Nothing here knows what they mean. Start at `opening`."""
