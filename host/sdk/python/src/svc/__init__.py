"""Tells whether an AI-agent skill is safe to install, through the `svc` command or a server."""

from ._errors import (
    AuthenticationError,
    CommandError,
    CommandNotFoundError,
    ForbiddenError,
    InputError,
    ProtocolError,
    RateLimitError,
    ScanTimeoutError,
    ServerError,
    SvcError,
    UnreachableError,
)
from ._guard import BlockedError, Guard, IncompleteScanError
from ._options import Options
from ._results import (
    Acceptance,
    Capabilities,
    Coverage,
    DiffFinding,
    DiffResult,
    Finding,
    Layer,
    ScanResult,
    SuppressedFinding,
    UnreadFile,
)
from ._scanning import diff, diff_sync, scan, scan_all, scan_all_sync, scan_file, scan_file_sync, scan_sync
from ._verdict import Verdict

__all__ = [
    "Acceptance",
    "AuthenticationError",
    "BlockedError",
    "Capabilities",
    "CommandError",
    "CommandNotFoundError",
    "Coverage",
    "DiffFinding",
    "DiffResult",
    "Finding",
    "ForbiddenError",
    "Guard",
    "IncompleteScanError",
    "InputError",
    "Layer",
    "Options",
    "ProtocolError",
    "RateLimitError",
    "ScanResult",
    "ScanTimeoutError",
    "ServerError",
    "SuppressedFinding",
    "SvcError",
    "UnreachableError",
    "UnreadFile",
    "Verdict",
    "diff",
    "diff_sync",
    "scan",
    "scan_all",
    "scan_all_sync",
    "scan_file",
    "scan_file_sync",
    "scan_sync",
]
