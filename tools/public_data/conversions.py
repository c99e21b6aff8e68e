"""Each function makes one file's uncompressed content from a path in its source."""

import gzip
import json
import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from zipfile import ZipFile

from public_data.repositories import Snapshot

BLIMP_PAIRS = 100
STORY_WORDS = 400
BOOKS = """austen-emma austen-persuasion austen-sense bryant-stories burgess-busterbrown carroll-alice
    chesterton-ball chesterton-brown chesterton-thursday edgeworth-parents""".split()


def gunzipped(source: Snapshot, path: str) -> bytes:
    return gzip.decompress(source.read(path))


def unzipped(source: Snapshot, path: str) -> bytes:
    """The only file in the archive."""
    archive = ZipFile(BytesIO(source.read(path)))
    (member,) = (each for each in archive.infolist() if not each.is_dir())
    return archive.read(member)


def first_pairs(source: Snapshot, path: str) -> bytes:
    paradigms = (source.read(each) for each in source.paths_in(path) if each.endswith(".jsonl"))
    return b"".join(line + b"\n" for pairs in paradigms for line in pairs.splitlines()[:BLIMP_PAIRS])


def comtrans(source: Snapshot, path: str, *, row: int) -> bytes:
    """Each pair has three rows, in Latin-1: English, French and the word links."""
    rows = ZipFile(BytesIO(source.read(path))).read("comtrans/alignment-en-fr.txt").splitlines()
    return _encoded(line.decode("latin-1").strip() for line in rows[row::3])


def stories(source: Snapshot, path: str) -> bytes:
    archive = ZipFile(BytesIO(source.read(path)))
    return _encoded(
        json.dumps({"id": f"{book}-{number}", "book": book, "text": text}, ensure_ascii=False)
        for book in BOOKS
        for number, text in enumerate(_passages(archive.read(f"gutenberg/{book}.txt").decode("latin-1")), 1)
    )


def _passages(book: str) -> Iterator[str]:
    """Whole paragraphs, one a line, until there are enough words. The title and a short rest are left out."""
    paragraphs: list[list[str]] = []
    for paragraph in re.split(r"\n\s*\n", book.strip())[1:]:
        paragraphs.append(paragraph.split())
        if sum(map(len, paragraphs)) >= STORY_WORDS:
            yield "\n".join(map(" ".join, paragraphs))
            paragraphs = []


def _encoded(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
