"""Which of a provider's models are current and for general use. The catalogue doesn't say, so their ids must."""

import re

from advisor import catalogue

_SPECIAL = re.compile(
    "audio|code|cyber|embed|ft|guard|health|image|instruct|latest|law|live|omni|oss|realtime|research|robotics|"
    "rosalind|search|transcribe|tts|vision|banana|mythos|:"
)
_VERSION = re.compile(r"v?\d+(?:[.-]\d+)*")


def _version(model_id: str) -> tuple[int, ...]:
    """A date is no version."""
    found = _VERSION.search(model_id.partition("/")[2])
    return tuple(int(part) for part in re.findall(r"\d+", found[0]) if len(part) < 3) if found else ()


def _brand(model_id: str) -> str:
    """Such as openai/gpt. A provider that resells has several."""
    provider, _, name = model_id.partition("/")
    return f"{provider}/{re.split('[-0-9]', name)[0]}"


def current_models(model_id: str) -> list[str]:
    """The newest of each line of that model's brand, if it is within a generation of the newest. Common ones first."""
    newest_first = sorted(
        (
            other
            for other in catalogue.entries()
            if _brand(other) == _brand(model_id)
            and _version(other)
            and not (catalogue.is_deprecated(other) or _SPECIAL.search(other.partition("/")[2]))
        ),
        key=lambda other: (other in catalogue.COMMON, _version(other), other),
        reverse=True,
    )
    lines: dict[str, str] = {}
    for other in newest_first:
        lines.setdefault(_VERSION.sub("", other).removesuffix("-preview"), other)
    generation = max((_version(other)[0] for other in lines.values()), default=0)
    return [other for other in lines.values() if _version(other)[0] >= generation - 1 and other != model_id]
