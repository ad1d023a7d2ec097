import json
from collections.abc import Mapping
from typing import TypeVar

from ._errors import ProtocolError
from ._verdict import Verdict

T = TypeVar("T")


def parse_json(answer: bytes) -> object:
    try:
        return json.loads(answer)
    except (ValueError, RecursionError):
        raise ProtocolError("the answer is not JSON") from None


def expect(value: object, kind: type[T], name: str) -> T:
    if not isinstance(value, kind):
        raise ProtocolError(f"the answer is not a result of svc: {name} is missing or of the wrong type")
    return value


class Fields:
    """A JSON object whose fields are checked as they are read. Those never read may be anything."""

    def __init__(self, value: object, name: str = "the result") -> None:
        self.raw: Mapping[str, object] = expect(value, dict, name)

    def get(self, name: str, kind: type[T]) -> T:
        return expect(self.raw.get(name), kind, name)

    def optional(self, name: str, kind: type[T]) -> T | None:
        return None if self.raw.get(name) is None else self.get(name, kind)

    def number(self, name: str) -> float:
        value = self.raw.get(name)
        return float(value) if isinstance(value, int) else self.get(name, float)

    def verdict(self, name: str) -> Verdict:
        verdict = Verdict.__members__.get(self.get(name, str))
        return expect(verdict, Verdict, name)

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(expect(item, str, name) for item in self.get(name, list))

    def record(self, name: str) -> "Fields":
        return Fields(self.raw.get(name), name)

    def records(self, name: str) -> list["Fields"]:
        return [Fields(item, name) for item in self.get(name, list)]

    def table(self, name: str, kind: type[T]) -> Mapping[str, T]:
        return {key: expect(value, kind, name) for key, value in self.record(name).raw.items()}
