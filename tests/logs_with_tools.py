"""Small logs whose runs call tools."""

REFUND, TRACK, CANCEL = ["find", "order", "refund"], ["find", "track"], ["find", "order", "cancel"]
ODD = [["track", "find"], ["cancel"], ["refund", "order", "track", "find", "cancel"], ["order", "find"]]
DRAWABLE = [REFUND] * 20 + [TRACK] * 10 + [CANCEL] * 6 + ODD


def table_of(runs, **columns):
    """A turn for each tool, and a last one that answers. Inputs are 1,000, 1,500, 2,000… and outputs 100."""
    lines = [",".join(["run_id,turn,input_tokens,output_tokens,tools", *columns])]
    for number, tools in enumerate(runs):
        further = [cell(number) if callable(cell) else cell for cell in columns.values()]
        for turn, tool in enumerate([*tools, ""]):
            lines.append(",".join([f"r{number},{turn + 1},{1000 + 500 * turn},100,{tool}", *further]))
    return "\n".join([*lines, ""]).encode()
