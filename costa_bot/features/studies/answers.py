"""The shape that the model is asked to answer in, and reading what it really sends."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from costa_bot.assembly.knowledge import packaged_prompt
from costa_bot.assembly.parts import Part
from costa_bot.loop.model import ModelError

_OBJECT = re.compile(r'\{\s*+"')
_KIND = re.compile(r'"kind"\s*+:')
_EMPTY_LIST = re.compile(r"\[\s*+\]")


def _on_one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


Line = Annotated[str, AfterValidator(_on_one_line)]


class Item(BaseModel, defer_build=True):
    """One element of an answer. A subclass narrows `kind`, and its schema is shown to the model."""

    kind: str
    text: Line = Field(min_length=1, max_length=1_000)

    @model_validator(mode="before")
    @classmethod
    def _as_models_write_it(cls, fields: dict[str, Any]) -> dict[str, Any]:
        given = {key: value for key, value in fields.items() if value is not None}
        return given | {"kind": str(given.get("kind")).strip().lower()}


class Claim(Item):
    quote: str = ""

    @property
    def needs_proof(self) -> bool:
        return True


T = TypeVar("T", bound=Item)


def shape_part(shape: type[Item]) -> Part:
    """The answer's format, apart from the command so that the owner's version gets it too."""
    rules = packaged_prompt("study")
    fields = {
        name: {key: value for key, value in field.items() if key not in ("title", "default")}
        for name, field in shape.model_json_schema()["properties"].items()
    }
    return Part(f"{rules}\n{json.dumps(fields)}")


def read_items(answer: str, shape: type[T], defuse: Callable[[str], str]) -> tuple[list[T], int]:
    """The sound items, wherever they are in the answer, and how many others there were."""
    items = []
    for found in _objects(answer):
        try:
            items.append(_defused(shape.model_validate(found), defuse))
        except ValidationError:
            continue
    offered = len(_KIND.findall(answer))
    if not items and (offered or not _EMPTY_LIST.search(answer)):
        raise ModelError("The model's answer could not be read.")
    return items, max(offered - len(items), 0)


def _defused(item: T, defuse: Callable[[str], str]) -> T:
    """Defuses links again: decoding JSON or dropping unseen characters can complete an address."""
    words = {name: value for name, value in item if isinstance(value, str) and name != "quote"}
    return item.model_copy(update={name: defuse(value) for name, value in words.items()})


def _objects(answer: str) -> Iterator[dict[str, Any]]:
    """The JSON objects with a `kind`. Each is decoded alone, so a broken one costs no other."""
    decoder = json.JSONDecoder(strict=False)
    for opening in _OBJECT.finditer(answer):
        try:
            found = decoder.raw_decode(answer, opening.start())[0]
        except (ValueError, RecursionError):
            continue
        if "kind" in found:
            yield found
