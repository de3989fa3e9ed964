"""A review that a whole room answers. Only `presenting` changes the decision, and guests never reach it."""
