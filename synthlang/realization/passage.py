"""One line or record in a language: its sentences, joined as they were."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from synthlang.errors import SettingError
from synthlang.realization.tree import Realization, json_line
from synthlang.trees.context import context_of
from synthlang.trees.offsets import Offset, word_offsets, written
from synthlang.trees.sentence import Sentence

T = TypeVar("T")
# From here on, the scripts are written without spaces.
_FIRST_CJK = "\u2e80"


class Passage:
    """A passage is one line or record in a language, with its sentences joined as they were.

    Words and their positions run on over all of its sentences.

    Attributes:
        sentences: The `Realization` of each of its sentences.
    """

    __slots__ = ("sentences",)

    def __init__(self, sentences: Sequence[Realization]) -> None:
        self.sentences = sentences

    @property
    def _alone(self) -> Realization | None:
        """Its one sentence, if the line holds nothing else. Most lines are such, and need no joining."""
        first = self.sentences[0]
        context = context_of(first.source)
        return None if len(self.sentences) > 1 or context.before or context.after else first

    @property
    def index(self) -> int:
        """The place of the line or record in the corpus, from 0."""
        return self.sentences[0].index

    @property
    def text(self) -> str:
        """The text of its sentences, with the newlines and the markup that stood between them."""
        if (alone := self._alone) is not None:
            return alone.text
        pieces, last = [], ""
        for out in self.sentences:
            context, own, is_natural = context_of(out.source), out.text, out.spacing == "natural"
            gap = context.before if is_natural else _plain(context.before, last, " " if last else "")
            last = gap[-1:] or last
            if own and last.strip() and (not is_natural or _would_fuse(last, own[0])):
                gap += " "
            last = own[-1:] or last
            after = context.after if is_natural else _plain(context.after, last, "")
            pieces.append(gap + own + after)
            last = after[-1:] or last
        return "".join(pieces)

    @property
    def line(self) -> str:
        return self.text.replace("\n", " ")

    @property
    def is_one_sentence(self) -> bool:
        """With no markup around it."""
        context = context_of(self.sentences[0].source)
        return len(self.sentences) == 1 and not (context.before + context.after).strip()

    @property
    def source_text(self) -> str:
        places = ((context_of(out.source), written(out.source)) for out in self.sentences)
        return "".join(context.before + own + context.after for context, own in places)

    @property
    def words(self) -> list[str]:
        """The output words of all its sentences."""
        return [word for out in self.sentences for word in out.words]

    @property
    def ids(self) -> list[int]:
        """The pieces of its sentences and markup, with the tokenizer's end token between two sentences."""
        if (alone := self._alone) is not None:
            return alone.ids
        ids: list[int] = []
        for out in self.sentences:
            own, context, subwords = out.ids, context_of(out.source), out.subwords
            assert subwords
            before = subwords.encode_markup(context.before.strip())
            if ids and (own or before) and subwords.end not in (None, ids[-1], *before[:1]):
                ids.append(subwords.end)  # type: ignore[arg-type]
            ids += [*before, *own, *subwords.encode_markup(context.after.strip())]
        return ids

    @property
    def source_ids(self) -> list[int | None]:
        """Each output word's number among the line's source words, from 1, or `None` if it was inserted."""
        ids, passed = [], 0
        for out in self.sentences:
            ids += [found and found + passed for found in out.source_ids]
            passed += len(out.source)
        return ids

    @property
    def source_offsets(self) -> list[Offset | None]:
        """Each source word's start and end among the characters of the line or field."""
        offsets: list[Offset | None] = []
        start = 0
        for source in (out.source for out in self.sentences):
            start += len(context_of(source).before)
            offsets += word_offsets(source, start) or [None] * len(source)
            start += len(written(source)) + len(context_of(source).after)
        return offsets

    @property
    def offsets(self) -> list[Offset | None]:
        """For each output word, its start and end among the characters of the source line, or `None`."""
        offsets = self.source_offsets
        return [offsets[found - 1] if found else None for found in self.source_ids]

    def to_conllu(self) -> str:
        """Give its sentences as CoNLL-U, one after another."""
        return "".join(out.to_conllu() for out in self.sentences)

    def to_pharaoh(self) -> str:
        """Give the word alignment, with `i-j` for source word i at output position j. Both count from 0."""
        if (alone := self._alone) is not None:
            return alone.to_pharaoh()
        if any(out.is_over_pieces for out in self.sentences):
            raise SettingError("This language moves subwords, so it has no alignments.")
        links = sorted((found - 1, at) for at, found in enumerate(self.source_ids) if found)
        return " ".join(f"{source}-{at}" for source, at in links)

    def to_json(self, *, arguments: bool = False) -> str:
        """Give one line of JSON, in which `sentences` has an entry for each sentence of a raw line.

        An entry has the sentence's `text`, `order`, `sent_id` and `length` in words. The `words`,
        `source_ids` and `offsets` run on over the whole line. A line of one sentence has that sentence's keys
        at the top too.

        Args:
            arguments: Whether to list each verb's arguments and their attractors, under the key `verbs`.
        """
        first = self.sentences[0]
        if not context_of(first.source).parts:
            own = first.as_dict(arguments)
            return json_line(own if self._alone is first else own | {"text": self.text})
        record = first.as_dict(arguments) if len(self.sentences) == 1 else {}
        record |= {"text": self.text, "words": self.words, "source_ids": self.source_ids}
        if len(self.sentences) > 1 and first.subwords:
            record["ids"] = self.ids
        sentences = []
        for out in self.sentences:
            own = {key: value for key, value in out.as_dict(arguments).items() if key not in _RUNNING}
            sentences.append(own | {"length": len(out.words)})
        return json_line(
            record | {"sent_id": str(self.index + 1), "offsets": self.offsets, "sentences": sentences}
        )

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Passage {self.text!r}>"


_RUNNING = ("words", "source_ids", "offsets")


def join(outs: Iterable[Realization | Passage]) -> Iterator[Passage]:
    """Give one `Passage` for each line of the input, whether it held one sentence or several.

    Args:
        outs: The results of `transform`, or of `Language.apply` on each sentence, in order.
    """
    sentences = (one for item in outs for one in (item.sentences if isinstance(item, Passage) else [item]))
    return map(Passage, in_lines(sentences, lambda out: out.source))


def in_lines(items: Iterable[T], source_of: Callable[[T], Sentence]) -> Iterator[list[T]]:
    """Give the items of each line together, as soon as its last one has come."""
    line: list[T] = []
    for item in items:
        context = context_of(source_of(item))
        if line and context.part == 1:
            yield line
            line = []
        line.append(item)
        if context.part >= context.parts:
            yield line
            line = []
    if line:
        yield line


def _plain(gap: str, last: str, space: str) -> str:
    """Markup stays as it is, apart from the word that ends in `last`. Of white space, only newlines stay."""
    if gap.strip():
        return f" {gap}" if last.strip() and gap[0].strip() else gap
    # The tab says that a CHAT tier goes on.
    return gap if gap == "\n\t" else "\n" * gap.count("\n") or space


def _would_fuse(left: str, right: str) -> bool:
    return left.isalnum() and right.isalnum() and max(left, right) < _FIRST_CJK
