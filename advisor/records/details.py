"""What a revision says beside its figures, as labelled text."""

from advisor.drafts.differences import Change
from advisor.records.data import RevisionData
from advisor.records.polls import dissent


def details(data: RevisionData, without: tuple[str, ...] = ()) -> dict[str, str]:
    """By label, in the order in which they are shown. One that wasn't given is empty."""
    headline = data.results["headline"]
    every = {
        "Title": data.title,
        "Status": data.status,
        "Chosen": data.chosen_name,
        "Advice": f"{headline['fits']} {headline['pays']}",
        "Reason for overruling": data.reason,
        "Deciders": ", ".join(data.deciders),
        "Accepts the bill": data.cost_accepted_by,
        "Look again on": str(data.review_on or ""),
        "Waits for a pilot": f"{waits.owner}, by {waits.due}" if (waits := data.waits_for) else "",
        "Context": data.context,
        "Consequences": data.consequences,
        "What money doesn't show": " ".join([*data.risk_words, data.leak_warning]).strip(),
        "Dissent": " ".join(dissent(data)),
        "Safeguards ticked": " ".join(safeguard.text for safeguard in data.safeguards if safeguard.ticked),
    }
    return {label: text for label, text in every.items() if label not in without}


def detail_changes(before: RevisionData, after: RevisionData) -> list[Change]:
    """The advice is left to `result_changes`, which compares it with the money."""
    old, new = details(before, without=("Advice",)), details(after)
    return [Change(label, old[label] or "none", new[label] or "none") for label in old if old[label] != new[label]]
