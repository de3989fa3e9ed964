"""Run a decision's candidates on the team's cases, under a budget. This is the only code that calls a model."""
