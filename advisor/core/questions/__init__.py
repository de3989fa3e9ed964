"""The ordered questions: the rule that walks them, and what is said of each question and shape."""
