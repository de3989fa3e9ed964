"""The flags that say how a file is laid out, for `advisor runs` and `advisor pilot` alike."""

import argparse

from advisor.core.document.typed_numbers import read_ends
from advisor.files.mapping import FileMapping, Vocabulary


def add_mapping_flags(parser: argparse.ArgumentParser, vocabulary: Vocabulary) -> None:
    group = parser.add_argument_group("how the files are laid out")
    units = "; ".join(f"{ours} in {', '.join(list(known)[:5])}" for ours, known in vocabulary.units.items())
    pairs = {
        "--column": ("OURS=THEIRS", f"a header or dotted path, or nothing, for: {', '.join(vocabulary.columns)}"),
        "--unit": ("OURS=UNIT", f"a column's unit, such as {units}"),
        "--outcome": ("WORD=MEANING", f"what a word in the outcome column means: {', '.join(vocabulary.meanings)}"),
    }
    if vocabulary.differences:
        meanings = ", ".join(vocabulary.differences)
        pairs["--differ"] = ("COLUMN=MEANING", f"what rows that differ in a column, or in 'files', are: {meanings}")
    for flag, (metavar, words) in pairs.items():
        group.add_argument(flag, action="append", default=[], type=_pair, metavar=metavar, help=words)
    group.add_argument("--records", default="", metavar="PATH", help="the dotted path of a JSON file's list of records")
    group.add_argument("--dollar-rate", type=_rate, metavar="NUMBER", help="one US dollar, in the cost's currency")


def mapping_from_flags(arguments: argparse.Namespace, vocabulary: Vocabulary) -> FileMapping:
    """Raises FileError."""
    outcomes = dict(pair.rsplit("=", 1) for pair in arguments.outcome)  # a word may have an equals sign of its own
    columns, units = (dict(pair.split("=", 1) for pair in pairs) for pairs in (arguments.column, arguments.unit))
    differences = dict(pair.rsplit("=", 1) for pair in getattr(arguments, "differ", []))
    said = FileMapping(columns, units, outcomes, arguments.records, arguments.dollar_rate, differences=differences)
    return vocabulary.checked(said)


def _pair(text: str) -> str:
    if "=" not in text:
        raise argparse.ArgumentTypeError(f"{text!r} needs an equals sign, with a name on either side")
    return text


def _rate(text: str) -> float:
    try:
        [rate] = read_ends(text, "rate")
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not one plain number, such as 0.92") from None
    return rate
