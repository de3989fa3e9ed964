"""Write `advisor/retirements.json` from Pydantic AI's profiles, so that a warning needs no trials extra.

python -m scripts.update_retirements
"""

import json
import re
from typing import Any

from pydantic_ai.providers import _model_deprecations as announced  # its profiles answer only for a name in hand

from advisor import catalogue

# Azure, Bedrock and Vertex AI retire the same models on schedules of their own, which Pydantic AI doesn't have.
BY_PROVIDER = {
    "anthropic": announced.ANTHROPIC_MODEL_DEPRECATIONS,
    "google": announced.GEMINI_API_MODEL_DEPRECATIONS,
    "openai": announced.OPENAI_MODEL_DEPRECATIONS,
}
OTHER_NAMES = {"anthropic/claude-v1": "claude-1.3"}  # which its entry doesn't match


def retirements() -> dict[str, dict[str, str | None]]:
    found = {model_id: notice for model_id in catalogue.entries() if (notice := _notice(model_id))}

    def lasting_replacement(model_id: str) -> str | None:
        """The one that was announced may since have been retired itself."""
        name = found[model_id].replacement
        successor = name and _id_of(model_id.partition("/")[0], name)
        if successor == model_id:  # a newer model at the same price
            return name
        return lasting_replacement(successor) if successor in found else successor

    return {
        model_id: {"retires": notice.retirement_date.isoformat(), "replacement": lasting_replacement(model_id)}
        for model_id, notice in sorted(found.items())
    }


def _notice(model_id: str) -> Any:
    """That of its own name, or else of the last of its dated names to go."""
    provider, _, own_name = model_id.partition("/")
    notices = {name: notice for name, notice in BY_PROVIDER.get(provider, {}).items() if notice.retirement_date}
    if notice := notices.get(OTHER_NAMES.get(model_id, own_name)):
        return notice
    entry = catalogue.entries()[model_id]
    # An entry also matches other models at its price: gpt-5.2-codex is gone, and gpt-5.2 is not.
    own_words = _words(own_name) | {"latest", "preview", "turbo"}
    dated = [notice for name, notice in notices.items() if entry.is_match(name) and _words(name) <= own_words]
    return max(dated, key=lambda notice: notice.retirement_date, default=None)


def _words(name: str) -> set[str]:
    return set(re.findall("[a-z]+", name))


def _id_of(provider: str, name: str) -> str:
    """The catalogue's id for it, or else the provider's own name."""
    own = {key: entry for key, entry in catalogue.entries().items() if key.startswith(f"{provider}/")}
    if f"{provider}/{name}" in own:
        return f"{provider}/{name}"
    return next((key for key, entry in own.items() if entry.is_match(name)), name)


if __name__ == "__main__":
    rows = ",\n".join(f"  {json.dumps(model_id)}: {json.dumps(row)}" for model_id, row in retirements().items())
    catalogue.RETIREMENTS.write_text(f"{{\n{rows}\n}}\n")
