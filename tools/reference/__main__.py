"""`python -m tools.reference [FOLDER]` writes the pages, by default to docs/reference."""

import sys
from pathlib import Path

from . import api, challenge_records, commands, languages, rules, settings, study_files

NOTICE = "<!-- This page is generated from the code. Edit the code, and then run `make reference`. -->"
PAGES = {
    "commands.md": commands,
    "rules.md": rules,
    "languages.md": languages,
    "api.md": api,
    "settings.md": settings,
    "challenge-records.md": challenge_records,
    "study-files.md": study_files,
}


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, module in PAGES.items():
        blocks = filter(None, [NOTICE, *module.page()])
        (folder / name).write_bytes(("\n\n".join(blocks) + "\n").encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "docs" / "reference")
