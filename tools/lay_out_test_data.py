"""Lay out the public test data in a folder, from pinned revisions of its sources on GitHub.

Files that are already there are kept. Point SYNTHLANG_TEST_DATA at the folder afterwards.
"""

import argparse
import shutil
import sys
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from public_data.layout import group_of, lay_out
from public_data.repositories import from_clones, from_github
from public_data.sources import SOURCES


def main(arguments: Sequence[str] | None = None) -> None:
    groups = list(dict.fromkeys(map(group_of, SOURCES)))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR", help="where the data goes")
    parser.add_argument(
        "--clones", type=Path, metavar="DIR", help="read OWNER/NAME from the clone DIR/NAME, not from GitHub"
    )
    parser.add_argument(
        "--only",
        action="append",
        choices=groups,
        metavar="NAME",
        help="lay out only this part; may be repeated (%(choices)s)",
    )
    options = parser.parse_args(arguments)
    if not shutil.which("git"):
        sys.exit("Error: this command needs git, which is not on the PATH.")
    if options.clones and not options.clones.is_dir():
        sys.exit(f"Error: --clones names {options.clones}, which is not a folder.")
    try:
        with TemporaryDirectory() as scratch:
            snapshot = (
                partial(from_clones, options.clones)
                if options.clones
                else partial(from_github, Path(scratch))
            )
            failed = lay_out(options.folder, options.only or groups, cache(snapshot))
    except OSError as error:
        sys.exit(f"Error: {error}")
    if failed:
        sys.exit(f"Error: {len(failed)} of the files could not be made. Run this again to try only those.")
    print(f"Run the tests with SYNTHLANG_TEST_DATA={options.folder.resolve()}")


if __name__ == "__main__":
    main()
