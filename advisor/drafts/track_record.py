"""Have a draft's estimates scaled by how the company's earlier ones came out. The estimates themselves stay."""

from advisor.core.resolving.evidence import OVERRUNS, can_be_scaled
from advisor.drafts import marks
from advisor.drafts.draft import Draft
from advisor.drafts.resolved import resolved


def scale_estimates(draft: Draft, key: str, times: float) -> list[str]:
    """Each of the candidates' own. Returns the names of the options whose factor that changes."""
    scaled = []
    for table, option in zip(draft.get("options", []), resolved(draft).options, strict=True):
        if not option.is_set_aside and can_be_scaled(option, key) and getattr(option, OVERRUNS[key]) != times:
            marks.state(table, OVERRUNS[key], times, "track_record")
            scaled.append(option.name)
    return scaled
