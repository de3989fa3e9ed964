"""One module for each `advisor` subcommand, with `add_arguments(parser)` and `run(arguments)`."""
