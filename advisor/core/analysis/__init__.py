"""The same sums at other values: draws, flips, swings, and what has been measured since."""
