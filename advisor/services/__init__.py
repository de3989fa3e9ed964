"""Use cases, as plain functions. Each holds its own rules and its transaction."""
