"""English words whose spelling depends on a neighbour, which an edit may have changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import compress, count, pairwise
from operator import ne

from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.english_forms import indefinite_article
from synthlang.syntax.punctuation import is_mark
from synthlang.syntax.units import places

# In `Realization.removed`, this says that *a* stays so before any word.
INVARIANT_ARTICLE = "an"


@contextmanager
def mending(out: Realization) -> Iterator[None]:
    """After the edits inside, make *a* and *an* fit, and spell out clitics that have lost their hosts."""
    if out.lang != "en":
        yield
        return
    line, forms, articles = out.order, out.forms.copy(), _articles(out)
    yield
    tree = out.tree
    changed = set(compress(count(), map(ne, forms, out.forms)))
    kept = filter(changed.isdisjoint, pairwise(out.order))
    for pair in set(pairwise(line)).difference(kept):
        host, clitic = pair
        if english.leans_back(forms[clitic].lower(), tree.upos[clitic]):
            for word in {clitic, host}.difference(changed):
                form = out.forms[word].lower()
                is_have = not tree.is_added(word) and english.is_hidden_have(tree.real[word])
                lemma = "have" if is_have else tree.real_lemma(word).lower()
                if (full := english.full_form(form, lemma, tree.upos[word])) != form:
                    out.respell(word, full)
    for word, following in _articles(out).items():
        wanted = "a" if INVARIANT_ARTICLE in out.removed else indefinite_article(following)
        old = articles.get(word) if word not in changed else None
        # A fault of the source's own stays, since it may be what makes a benchmark's sentence bad. Before an
        # *h*, as in *an historic day*, either article is right.
        if old is None or wanted != indefinite_article(old) or (old != following and old[0] in "hH"):
            is_shouted = out.forms[word].isupper() and following.isupper() and len(following) > len("USA")
            out.forms[word] = (out.forms[word][0] + wanted[1:]) if not is_shouted else wanted.upper()


def _articles(out: Realization) -> dict[int, str]:
    """Give each indefinite article the word that follows it."""
    tree = out.tree
    may_change = ("an",) if INVARIANT_ARTICLE in out.removed else ("a", "an")
    found = {word for word in places(tree.upos, "DET") if out.forms[word].lower() in may_change}
    if not found:
        return {}
    spelt = tree.spelt_out()
    words = [word for word in out.order if not is_mark(spelt[word])]
    return {word: spelt[following] for word, following in pairwise(words) if word in found}
