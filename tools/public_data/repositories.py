"""Reads files at pinned revisions, from GitHub or from local clones."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp


class GitError(Exception):
    """A repository, a revision or a file could not be had."""


@dataclass(frozen=True)
class Pin:
    """`repository` is OWNER/NAME on GitHub. `revision` is a tag, or a commit's whole or short id."""

    repository: str
    revision: str


@dataclass(frozen=True)
class Snapshot:
    """One commit. Files come from git's objects, so no working tree or line-ending setting can alter them."""

    folder: Path
    commit: str

    def read(self, path: str) -> bytes:
        return _git(self.folder, "cat-file", "blob", f"{self.commit}:{path}")

    def paths_in(self, folder: str) -> list[str]:
        listing = _git(self.folder, "ls-tree", "-z", "--name-only", self.commit, f"{folder}/")
        return sorted(listing.decode().split("\0")[:-1])


def from_clones(clones: Path, pin: Pin) -> Snapshot:
    folder = clones / pin.repository.partition("/")[2]
    if not folder.is_dir():
        raise GitError(f"There is no {folder}. Clone {_address(pin)} there.")
    return _snapshot(folder, pin.revision, f"{folder} lacks {pin.revision}. Fetch it from {_address(pin)}.")


def from_github(scratch: Path, pin: Pin) -> Snapshot:
    """Fetches commits only. Git then fetches each file when it is read, which spares gigabytes."""
    folder = Path(mkdtemp(dir=scratch))
    _git(folder, "init", "--bare")
    _git(folder, "remote", "add", "origin", _address(pin))
    fetch = ("fetch", "--filter=tree:0", "origin")
    complaint = f"{_address(pin)} has no commit {pin.revision}."
    # A server cannot be asked for a short id, so it is looked up in the list of all commits.
    if re.fullmatch("[0-9a-f]{7,39}", pin.revision):
        _git(folder, *fetch, "--tags")
        return _snapshot(folder, pin.revision, complaint)
    _git(folder, *fetch, "--depth=1", pin.revision)
    return _snapshot(folder, "FETCH_HEAD", complaint)


def _address(pin: Pin) -> str:
    return f"https://github.com/{pin.repository}"


def _snapshot(folder: Path, revision: str, complaint: str) -> Snapshot:
    try:
        commit = _git(folder, "rev-parse", "--verify", f"{revision}^{{commit}}")
    except GitError as error:
        raise GitError(f"{complaint}\n{error}") from None
    return Snapshot(folder, commit.decode().strip())


def _git(folder: Path, *arguments: str) -> bytes:
    # GitHub asks for a password where a repository is gone. That should be an error, not a prompt.
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    result = subprocess.run(["git", "-C", folder, *arguments], env=environment, capture_output=True)
    if result.returncode:
        raise GitError(f"git {arguments[0]}: {result.stderr.decode(errors='replace').strip()}")
    return result.stdout
