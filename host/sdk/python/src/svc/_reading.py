"""Makes results from the JSON that both the command and the server give."""

from ._errors import InputError
from ._fields import Fields, expect, parse_json
from ._results import (
    Acceptance,
    Act,
    Capabilities,
    Coverage,
    Decision,
    DiffFinding,
    DiffResult,
    Finding,
    InventoryItem,
    Layer,
    Reason,
    ScanResult,
    SuppressedFinding,
    Tree,
    UnreadFile,
)
from ._text import printable


def read_scans(answer: bytes) -> list[ScanResult]:
    return _scans(parse_json(answer))


def read_tree(answer: bytes) -> Tree:
    """Raises if a skill could not be scanned."""
    fields = Fields(parse_json(answer))
    if errors := fields.texts("errors"):
        raise InputError(printable("; ".join(errors)))
    return Tree(_scans(fields.get("results", list)), fields.texts("stray_paths"))


def _scans(value: object) -> list[ScanResult]:
    scans = [_scan(Fields(item)) for item in (value if isinstance(value, list) else [value])]
    # An empty list would pass any guard.
    expect(next(iter(scans), None), ScanResult, "the first result")
    return scans


def read_diff(answer: bytes) -> DiffResult:
    fields = Fields(parse_json(answer))
    return DiffResult(
        verdict_changed=fields.get("verdict_changed", bool),
        old_verdict=fields.verdict("old_verdict"),
        new_verdict=fields.verdict("new_verdict"),
        risk_delta=fields.get("risk_delta", int),
        old_risk_score=fields.get("old_risk_score", int),
        new_risk_score=fields.get("new_risk_score", int),
        complete=fields.get("complete", bool),
        old_complete=fields.get("old_complete", bool),
        decision=_decision(fields.record("decision")),
        new_findings=tuple(map(_diff_finding, fields.records("new_findings"))),
        removed_findings=tuple(map(_diff_finding, fields.records("removed_findings"))),
        unchanged_findings=tuple(map(_diff_finding, fields.records("unchanged_findings"))),
        new_acts=tuple(map(_act, fields.records("new_acts"))),
        removed_acts=tuple(map(_act, fields.records("removed_acts"))),
        new_capabilities=_capabilities(fields.record("new_capabilities")),
        removed_capabilities=_capabilities(fields.record("removed_capabilities")),
        old_scan_id=fields.get("old_scan_id", str),
        new_scan_id=fields.get("new_scan_id", str),
        raw=fields.raw,
    )


def read_items(answer: bytes) -> tuple[InventoryItem, ...]:
    return tuple(_item(Fields(item)) for item in expect(parse_json(answer), list, "the inventory"))


def _item(fields: Fields) -> InventoryItem:
    return InventoryItem(
        kind=fields.get("kind", str),
        name=fields.get("name", str),
        agent=fields.optional("agent", str),
        agents=fields.texts("agents"),
        scope=fields.optional("scope", str),
        location=fields.get("location", str),
        target=fields.get("target", str),
        version=fields.optional("version", str),
        purl=fields.optional("purl", str),
        content_hash=fields.get("content_hash", str),
        verdict=fields.verdict("verdict"),
        decision=_decision(fields.record("decision")),
        complete=fields.get("complete", bool),
        acts=tuple(map(_act, fields.records("acts"))),
        raw=fields.raw,
    )


def _scan(fields: Fields) -> ScanResult:
    return ScanResult(
        scan_id=fields.get("scan_id", str),
        target=fields.get("target", str),
        kind=fields.optional("kind", str),
        agent=fields.optional("agent", str),
        agents=fields.texts("agents"),
        scope=fields.optional("scope", str),
        location=fields.optional("location", str),
        root=fields.optional("root", str),
        version=fields.optional("version", str),
        purl=fields.optional("purl", str),
        status=fields.get("status", str),
        verdict=fields.verdict("verdict"),
        risk_score=fields.get("risk_score", int),
        overall_severity=fields.get("overall_severity", str),
        decision=_decision(fields.record("decision")),
        finding_count=fields.get("finding_count", int),
        finding_count_by_severity=fields.table("finding_count_by_severity", int),
        findings=tuple(map(_finding, fields.records("findings"))),
        suppressed=tuple(map(_suppressed, fields.records("suppressed"))),
        skill_name=fields.optional("skill_name", str),
        skill_author=fields.optional("skill_author", str),
        duration_ms=fields.get("duration_ms", int),
        content_hash=fields.get("content_hash", str),
        revisions={name: fields.record("revisions").get(name, str) for name in ("rules", "intelligence")},
        acts=tuple(map(_act, fields.records("acts"))),
        capabilities=_capabilities(fields.record("capabilities")),
        coverage=_coverage(fields.record("coverage")),
        raw=fields.raw,
    )


def _decision(fields: Fields) -> Decision:
    warnings = fields.records("warnings") if "warnings" in fields.raw else []
    reasons = fields.records("reasons")
    return Decision(fields.get("outcome", str), tuple(map(_reason, reasons)), tuple(map(_reason, warnings)))


def _reason(fields: Fields) -> Reason:
    return Reason(
        cause=fields.get("cause", str),
        detail=fields.get("detail", str),
        authority=fields.optional("authority", str),
        rule=fields.optional("rule", str),
        acts=tuple(map(_act, fields.records("acts"))) if "acts" in fields.raw else (),
    )


def _diff_finding(fields: Fields) -> DiffFinding:
    return DiffFinding(
        rule_id=fields.get("rule_id", str),
        title=fields.get("title", str),
        severity=fields.get("severity", str),
        confidence=fields.number("confidence"),
        category=fields.get("category", str),
        detector_layer=fields.get("detector_layer", str),
        evidence=fields.texts("evidence"),
    )


def _finding(fields: Fields) -> Finding:
    return Finding(
        **vars(_diff_finding(fields)),
        id=fields.get("id", str),
        description=fields.get("description", str),
        file=fields.get("file", str),
        line_start=fields.get("line_start", int),
        fingerprint=fields.get("fingerprint", str),
        metadata=fields.record("metadata").raw,
    )


def _suppressed(fields: Fields) -> SuppressedFinding:
    return SuppressedFinding(**vars(_finding(fields)), suppression=_acceptance(fields.record("suppression")))


def _acceptance(fields: Fields) -> Acceptance:
    return Acceptance(fields.get("source", str), fields.get("reason", str), fields.optional("expires", str))


def _unread(fields: Fields) -> UnreadFile:
    return UnreadFile(
        file=fields.get("file", str),
        reason=fields.get("reason", str),
        sha256=fields.optional("sha256", str),
        accepted=_acceptance(fields.record("accepted")) if fields.raw.get("accepted") else None,
    )


def _act(fields: Fields) -> Act:
    return Act(
        kind=fields.get("kind", str),
        value=fields.optional("value", str),
        what=fields.optional("what", str),
        file=fields.get("file", str),
        line=fields.get("line", int),
        from_=fields.get("from", str),
        consent=fields.optional("consent", str),
        pinned=fields.optional("pinned", bool),
        trigger=fields.optional("trigger", str),
    )


def _capabilities(fields: Fields) -> Capabilities:
    return Capabilities(
        hosts=fields.texts("hosts"),
        secrets=fields.texts("secrets"),
        programs=fields.texts("programs"),
        writes=fields.texts("writes"),
        autoruns=fields.texts("autoruns"),
    )


def _coverage(fields: Fields) -> Coverage:
    return Coverage(
        complete=fields.get("complete", bool),
        files=fields.get("files", int),
        unread=tuple(map(_unread, fields.records("unread"))),
        layers=tuple(
            Layer(item.get("id", str), item.get("status", str), item.optional("reason", str))
            for item in fields.records("layers")
        ),
    )
