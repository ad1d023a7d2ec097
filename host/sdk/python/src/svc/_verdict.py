from enum import StrEnum


class Verdict(StrEnum):
    """Equal to its name as a string, and ordered by danger, not by the alphabet."""

    CLEAN = "CLEAN"
    CAUTION = "CAUTION"
    SUSPICIOUS = "SUSPICIOUS"
    MALICIOUS = "MALICIOUS"

    def __lt__(self, other: str) -> bool:
        return _rank(self) < _rank(other)

    def __le__(self, other: str) -> bool:
        return _rank(self) <= _rank(other)

    def __gt__(self, other: str) -> bool:
        return _rank(self) > _rank(other)

    def __ge__(self, other: str) -> bool:
        return _rank(self) >= _rank(other)


def _rank(verdict: str) -> int:
    return list(Verdict).index(Verdict(verdict))
