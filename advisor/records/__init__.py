"""Records as data, with no database."""
