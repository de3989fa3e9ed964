"""A table that names a file may say how it is laid out, under `mapping`. That file's reader checks the rest."""

from typing import Annotated, Any

from pydantic import PlainValidator, ValidationInfo

from advisor.core.document.inputs import Input, Misfit

_TEXT, _NUMBER = Input("Mapping", "text", high=500), Input("Mapping", "rate", fixed=True)


def _names_and_numbers(given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError('must be a table, such as { columns = { cost = "price" } }')
    for key, value in given.items():
        try:
            for text in (key, *value, *value.values()) if isinstance(value, dict) else (key,):
                _TEXT.check(text)
            if not isinstance(value, dict):
                (_TEXT if isinstance(value, str) else _NUMBER).check(value)
        except ValueError as error:
            raise Misfit(str(error), key) from None
    return given


WrittenMapping = Annotated[dict[str, Any], PlainValidator(_names_and_numbers)]


def sources_for(info: ValidationInfo) -> Any:
    """For the validator of the key that names the file. The table must declare `mapping` before that key."""
    sources: Any = info.context
    mapping = info.data.get("mapping")
    return sources.mapped(mapping) if mapping and sources.mapped else sources
