import os
import re
import stat
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, TypeVar, Unpack

from ._call import Call
from ._command import Command
from ._errors import InputError
from ._options import Choices, Options
from ._results import DiffResult, ScanResult
from ._server import MAX_NAME, Server
from ._text import printable, well_formed

T = TypeVar("T")
AnyPath: TypeAlias = str | os.PathLike[str]
# The targets that `scan_path` gives are what follows the path, such as "", "/pdf" or "!/pdf".
Scanner: TypeAlias = Command | Server


async def scan(content: str, *, file_name: str = "SKILL.md", **options: Unpack[Options]) -> ScanResult:
    """Scans the text of a skill file."""
    return await _run(lambda scanner: _scan_text(scanner, content, file_name), options)


def scan_sync(content: str, *, file_name: str = "SKILL.md", **options: Unpack[Options]) -> ScanResult:
    """Scans the text of a skill file."""
    return _run_sync(lambda scanner: _scan_text(scanner, content, file_name), options)


async def scan_file(path: AnyPath, **options: Unpack[Options]) -> ScanResult:
    """Scans a file, or a folder or an archive that holds one skill."""
    return _only(await scan_all(path, **options), os.fspath(path))


def scan_file_sync(path: AnyPath, **options: Unpack[Options]) -> ScanResult:
    """Scans a file, or a folder or an archive that holds one skill."""
    return _only(scan_all_sync(path, **options), os.fspath(path))


async def scan_all(path: AnyPath, **options: Unpack[Options]) -> list[ScanResult]:
    """Scans every skill in a folder or an archive, or raises if one cannot be scanned."""
    return await _run(lambda scanner: _scan_path(scanner, os.fspath(path)), options)


def scan_all_sync(path: AnyPath, **options: Unpack[Options]) -> list[ScanResult]:
    """Scans every skill in a folder or an archive, or raises if one cannot be scanned."""
    return _run_sync(lambda scanner: _scan_path(scanner, os.fspath(path)), options)


async def diff(
    old_content: str, new_content: str, *, file_name: str = "SKILL.md", **options: Unpack[Options]
) -> DiffResult:
    """Scans two versions of a skill file's text and compares them."""
    return await _run(lambda scanner: _diff(scanner, old_content, new_content, file_name), options)


def diff_sync(
    old_content: str, new_content: str, *, file_name: str = "SKILL.md", **options: Unpack[Options]
) -> DiffResult:
    """Scans two versions of a skill file's text and compares them."""
    return _run_sync(lambda scanner: _diff(scanner, old_content, new_content, file_name), options)


async def _run(work: Callable[[Scanner], T], options: Options) -> T:
    choices = Choices(**options)
    return await Call(choices.timeout).run_in_thread(lambda call: work(_scanner(choices, call)))


def _run_sync(work: Callable[[Scanner], T], options: Options) -> T:
    choices = Choices(**options)
    return Call(choices.timeout).run(lambda call: work(_scanner(choices, call)))


def _scanner(choices: Choices, call: Call) -> Scanner:
    return Command(choices, call) if choices.server is None else Server(choices.server, choices, call)


def _scan_text(scanner: Scanner, content: str, file_name: str) -> ScanResult:
    scans = scanner.scan_text(_checked_text(content), _checked_name(file_name))
    return replace(_only(scans, file_name), target=file_name)


def _diff(scanner: Scanner, old_content: str, new_content: str, file_name: str) -> DiffResult:
    return scanner.diff(_checked_text(old_content), _checked_text(new_content), _checked_name(file_name))


def _scan_path(scanner: Scanner, path: str) -> list[ScanResult]:
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError) as error:
        raise InputError(f"{printable(path)}: {error.strerror if isinstance(error, OSError) else error}") from error
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        raise InputError(f"{printable(path)}: a pipe, socket or device is never opened")
    # Unlike `abspath`, this does not cancel `link/..`, which the system follows.
    scans = scanner.scan_path(str(Path(path).absolute()))
    return [replace(scan, target=path.rstrip("/") + scan.target if scan.target else path) for scan in scans]


def _only(scans: list[ScanResult], target: str) -> ScanResult:
    if len(scans) > 1:
        raise InputError(f"{printable(target)} holds {len(scans)} skills; scan_all gives a result for each")
    return scans[0]


def _checked_text(content: str) -> str:
    if not isinstance(content, str):
        raise TypeError(f"content must be a skill's text, not {type(content).__name__}; scan_file takes a path")
    return well_formed(content)


def _checked_name(file_name: str) -> str:
    if not file_name.strip() or len(file_name) > MAX_NAME or re.search(r"[\x00-\x1f]", file_name):
        raise InputError(f"file_name must have 1 to {MAX_NAME} characters, and no control character")
    return well_formed(file_name)
