"""The decision as typed data: its tables, its inputs, and the calls that each shape makes."""
