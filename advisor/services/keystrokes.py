"""A field is saved at each keystroke, so 1 and 15 are saved on the way to 150. If 150 is refused, they must go too.

The page names each burst of typing in a field, and an edit's `fields` hold those names.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from advisor.core.document.schema import DocumentError
from advisor.drafts import guesses
from advisor.drafts.draft import Draft
from advisor.drafts.inputs import inputs_named, write_inputs
from advisor.models import Decision
from advisor.models.actors import identity
from advisor.services.editing import change_draft
from advisor.services.history import replace_draft


def edited_fields(names: Iterable[str], bursts: Mapping[str, str]) -> str:
    """An edit's `fields`. `bursts` gives the burst of each field, where the page has named one."""
    return " ".join(f"{name}@{bursts[name]}" if name in bursts else name for name in names)


def take_back_burst(decision: Decision, name: str, burst: str, actor: str) -> bool:
    """Inside `locked`: put a field back as it was before this burst. Says whether there was anything to put back."""
    mark = edited_fields([name], {name: burst})
    standing = decision.edits.standing()
    typed = list(standing.filter(author=identity(actor), fields__contains=mark))
    if not typed:
        return False
    last, first = typed[0], typed[-1]
    since = standing.filter(number__gte=first.number)
    if not since.exclude(fields=mark).exists():
        decision.edits.filter(number__gte=first.number).delete()
        replace_draft(decision, first.before)
        return True
    # Other edits came between the keystrokes. They stay, and so does a value that one of them gave this field.
    states = [*since.order_by("number").values_list("before", flat=True), decision.draft]
    texts = [_text(state, name) for state in states]
    is_still_mine = texts[-1] == texts[min(last.number - first.number + 1, len(texts) - 1)]
    if not is_still_mine or texts[0] is None or texts[0] == texts[-1]:
        return False
    original = inputs_named(first.before, [name])[name]

    def put_back(draft: Draft) -> None:
        write_inputs(draft, {name: original.owner.table.get(original.key)}, [])
        if original.is_guess:
            guesses.mark(draft, [inputs_named(draft, [name])[name].owner.path_of(original.key)])

    with suppress(DocumentError):  # the other edits have left no place for the old value
        change_draft(decision, original.input.label, actor, put_back, fields=mark)
        return True
    return False


def _text(draft: Draft, name: str) -> str | None:
    found = inputs_named(draft, [name]).get(name)
    return found.text if found else None
