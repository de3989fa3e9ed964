"""Columns of calls to Runs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from advisor.core.document.runs import MAX_CALLS, Runs
from advisor.files.errors import FileError
from advisor.runlogs.tool_uses import joined_paths
from advisor.runlogs.values import NOT_STATED

MOST_MODELS = 20
FEW_ZEROS = 0.01  # of the runs. So few may really have been free, and hardly move the mean


def too_many_calls() -> FileError:
    return FileError(f"holds too many calls: the limit is {MAX_CALLS:,} in all.")


def _stated(success: Any) -> Any:
    return None if success is None or (success == NOT_STATED).all() else success.astype(np.int64)


def as_runs(
    run: Any, order: Any, tokens: list[Any], success: Any, models: tuple[str, ...], spread: bool = False
) -> Runs:
    """Gather the calls by run, in order. A run's outcome is the last that it states.

    `tokens` has the input, output, reads, writes and any one-hour writes. It is emptied, to free each in turn.
    """
    ranked = np.argsort(run, kind="stable") if order is None else np.lexsort((order, run))
    turns = np.unique(run, return_counts=True)[1]
    if success is not None:
        starts, success = np.cumsum(turns) - turns, success[ranked]
        last = np.maximum.reduceat(np.where(success == NOT_STATED, 0, np.arange(len(success))), starts)
        success = success[np.maximum(last, starts)]
    inputs, outputs, read, written = (tokens.pop(0)[ranked] for _ in range(4))
    hour = tokens.pop()[ranked] if tokens and tokens[0].any() else None
    return Runs(turns, inputs, outputs, read, written, _stated(success), models[:MOST_MODELS], spread, hour)


def shared_out(turns: Any, totals: list[Any], evenly: bool = False) -> tuple[list[Any], Any]:
    """Rows that each sum up some turns, as calls with the same totals, and the row that each call came from.

    Unless `evenly`, a row's input is a rising line, from where the rows together say that it starts.
    """
    if turns.sum() > MAX_CALLS:
        raise too_many_calls()
    inputs, outputs, read, written, *for_an_hour = totals
    mean, middle = inputs / turns, (turns - 1) / 2
    intercept = np.polyfit(middle, mean, 1)[1] if np.ptp(middle) else mean.mean()
    first = mean if evenly else np.clip(intercept, 0, mean)
    growth = (mean - first) / np.maximum(middle, 0.5)
    starts = np.cumsum(turns) - turns
    done = np.arange(turns.sum()) - np.repeat(starts, turns) + 1

    def each(values: Any) -> Any:
        return np.repeat(values, turns)

    def by_call(running: Any) -> Any:
        return running - np.where(done == 1, 0, np.roll(running, 1))

    line = np.rint(done * each(first) + each(growth) * done * (done - 1) / 2).astype(np.int64)
    inputs_so_far = np.where(done == each(turns), each(inputs), line)
    read_so_far = inputs_so_far * each(read) // each(np.maximum(inputs, 1))
    written_so_far = (inputs_so_far - read_so_far) * each(written) // each(np.maximum(inputs - read, 1))
    running = [inputs_so_far, each(outputs) * done // each(turns), read_so_far, written_so_far]
    running += [written_so_far * each(hour) // each(np.maximum(written, 1)) for hour in for_an_hour]
    return [by_call(column) for column in running], each(np.arange(len(turns)))


def joined(parts: Sequence[Runs]) -> Runs:
    if len(parts) == 1:
        return parts[0]
    if sum(len(part.input_tokens) for part in parts) > MAX_CALLS:
        raise too_many_calls()
    keys = ("turns", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
    columns = {key: np.concatenate([getattr(part, key) for part in parts]) for key in keys}
    if any(part.has_hour_writes for part in parts):
        columns["cache_write_1h_tokens"] = np.concatenate([part.hour_writes for part in parts])
    success = [np.full(len(part.turns), NOT_STATED) if part.success is None else part.success for part in parts]
    models = tuple(dict.fromkeys(name for part in parts for name in part.models))[:MOST_MODELS]
    spread, paths = any(part.spread for part in parts), joined_paths(parts)
    return Runs(**columns, success=_stated(np.concatenate(success)), models=models, spread=spread, paths=paths)


def look_alike(first: Runs, second: Runs) -> bool:
    """Whether most runs of the smaller have a twin in the other, with the same turns and totals."""

    def marks(runs: Runs) -> Any:
        inputs, outputs = (np.add.reduceat(column, runs.starts) for column in (runs.input_tokens, runs.output_tokens))
        return (inputs * 1_000_003 + outputs) * 2003 + runs.turns

    fewer, more = sorted((marks(first), marks(second)), key=len)
    return bool(np.isin(fewer, more).mean() > 0.5)


def with_tokens(runs: Runs, warnings: list[str]) -> Runs:
    """A run of nothing but zeros was not measured, and would be priced as free."""
    has_tokens = np.logical_or(
        *(np.maximum.reduceat(side, runs.starts) for side in (runs.input_tokens, runs.output_tokens))
    )
    if not has_tokens.any():
        raise FileError("recorded no tokens: every count is 0, so its runs can't be priced. Log each call's usage.")
    if has_tokens.mean() >= 1 - FEW_ZEROS:
        return runs
    failed = 0 if runs.success is None else np.count_nonzero(runs.success[~has_tokens] == 0)
    warnings.append(
        f"No tokens were recorded for {np.count_nonzero(~has_tokens):,} of {len(has_tokens):,} runs, which are left "
        "out so as not to be priced as free." + (f" Of those, {failed:,} failed." if failed else "")
    )
    return runs.only(has_tokens)
