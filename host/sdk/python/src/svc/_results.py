from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ._verdict import Verdict


@dataclass(frozen=True)
class DiffFinding:
    """A finding without its place, which may differ between two versions."""

    rule_id: str
    title: str
    severity: str
    confidence: float
    category: str
    detector_layer: str
    evidence: tuple[str, ...]


@dataclass(frozen=True)
class Finding(DiffFinding):
    id: str
    description: str
    file: str
    line_start: int
    fingerprint: str
    metadata: Mapping[str, object] = field(hash=False)


@dataclass(frozen=True)
class Acceptance:
    """Why the operator lets something pass. `source` is `configuration`, `baseline`, `lock` or `server`."""

    source: str
    reason: str
    expires: str | None


@dataclass(frozen=True)
class SuppressedFinding(Finding):
    suppression: Acceptance


@dataclass(frozen=True)
class Act:
    """One thing that a skill would do. `value` is None when it cannot be worked out. `from_` is the JSON's `from`."""

    kind: str
    value: str | None
    what: str | None
    file: str
    line: int
    from_: str
    consent: str | None
    pinned: bool | None
    trigger: str | None


@dataclass(frozen=True)
class Capabilities:
    hosts: tuple[str, ...]
    secrets: tuple[str, ...]
    programs: tuple[str, ...]
    writes: tuple[str, ...]
    autoruns: tuple[str, ...]


@dataclass(frozen=True)
class UnreadFile:
    file: str
    reason: str
    sha256: str | None
    accepted: Acceptance | None


@dataclass(frozen=True)
class Layer:
    id: str
    status: str
    reason: str | None


@dataclass(frozen=True)
class Coverage:
    complete: bool
    files: int
    unread: tuple[UnreadFile, ...]
    layers: tuple[Layer, ...]


@dataclass(frozen=True)
class Reason:
    """Why a skill is blocked, or warned of.

    `cause` is `verdict`, `incomplete`, `policy`, `banned`, `gained`, `unapproved`, `damaged`, or a newer server's.
    `acts` are those that break the policy's `rule`, or that were gained.
    """

    cause: str
    detail: str
    authority: str | None = None
    rule: str | None = None
    acts: tuple[Act, ...] = ()


@dataclass(frozen=True)
class Decision:
    """`outcome` is `pass` or `block`. `warnings` come from rules that only warn."""

    outcome: str
    reasons: tuple[Reason, ...]
    warnings: tuple[Reason, ...] = ()


@dataclass(frozen=True)
class ScanResult:
    """`raw` is the JSON as it came, with any field that this release does not know.

    `stray_paths` has what lies under the scanned path and in no skill, and so was not scanned.
    """

    scan_id: str
    target: str
    kind: str | None
    agent: str | None
    agents: tuple[str, ...]
    scope: str | None
    location: str | None
    root: str | None
    version: str | None
    purl: str | None
    status: str
    verdict: Verdict
    risk_score: int
    overall_severity: str
    decision: Decision
    finding_count: int
    finding_count_by_severity: Mapping[str, int]
    findings: tuple[Finding, ...]
    suppressed: tuple[SuppressedFinding, ...]
    skill_name: str | None
    skill_author: str | None
    duration_ms: int
    content_hash: str
    revisions: Mapping[str, str]
    acts: tuple[Act, ...]
    capabilities: Capabilities
    coverage: Coverage
    raw: Mapping[str, object] = field(repr=False, compare=False)
    stray_paths: tuple[str, ...] = field(default=(), repr=False, compare=False)


@dataclass(frozen=True)
class Tree:
    """The scans of a path, and the files there that are in none of them."""

    scans: list[ScanResult]
    stray_paths: tuple[str, ...] = ()

    def moved(self, move: Callable[[str], str]) -> "Tree":
        return Tree([moved(scan, move) for scan in self.scans], tuple(map(move, self.stray_paths)))


def moved(scan: ScanResult, move: Callable[[str], str]) -> ScanResult:
    """The scan with each of its places rewritten."""
    location, root = (None if place is None else move(place) for place in (scan.location, scan.root))
    return replace(scan, target=move(scan.target), location=location, root=root)


@dataclass(frozen=True)
class DiffResult:
    """`raw` is the JSON as it came, with any field that this release does not know.

    `complete` is about the new version's scan.
    """

    verdict_changed: bool
    old_verdict: Verdict
    new_verdict: Verdict
    risk_delta: int
    old_risk_score: int
    new_risk_score: int
    complete: bool
    old_complete: bool
    decision: Decision
    new_findings: tuple[DiffFinding, ...]
    removed_findings: tuple[DiffFinding, ...]
    unchanged_findings: tuple[DiffFinding, ...]
    new_acts: tuple[Act, ...]
    removed_acts: tuple[Act, ...]
    new_capabilities: Capabilities
    removed_capabilities: Capabilities
    old_scan_id: str
    new_scan_id: str
    raw: Mapping[str, object] = field(repr=False, compare=False)


@dataclass(frozen=True)
class InventoryItem:
    """One component. `raw` is the JSON as it came, with any field that this release does not know."""

    kind: str
    name: str
    agent: str | None
    agents: tuple[str, ...]
    scope: str | None
    location: str
    target: str
    version: str | None
    purl: str | None
    content_hash: str
    verdict: Verdict
    decision: Decision
    complete: bool
    acts: tuple[Act, ...]
    raw: Mapping[str, object] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Inventory:
    """`errors` is empty unless something could not be read, and so is missing from `items`."""

    items: tuple[InventoryItem, ...]
    errors: tuple[str, ...]
