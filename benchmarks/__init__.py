"""Speed, memory, durability and forecast error. docs/figures.md says how to run each."""
