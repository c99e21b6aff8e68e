import os
import random
import re

import pytest
from support import conllu

from synthlang.errors import InputError, SettingError
from synthlang.syntax.patterns import Pattern
from synthlang.trees.convert import as_sentence

EVERYTHING = r"""% Every part of the syntax.
pattern { X [upos=NOUN|PROPN, Number<>Sing, lemma="be", form=/u(n|[a-c]){1,2}.*/i, Tense, !Voice]|[];
  X -[obj|iobj]-> Y; X -[1=nsubj, !2]-> Z; * -[^punct]-> X; X -[cop]-> *; X ->> Y; X < Y; Z >> Y }
with { length(X,Y) <= 3; delta(X,Y) > -2; proj_size(X) = proj_size(Y); X.Number = Y.Number }
without { Y.lemma = re"\(a\|b\)*"|@"list.txt" } global { text = /.*a.*/ }
or V -> X
"""


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("", 1, 1, "expected a request"),
        ("X [] or pasive", 1, 9, "Did you mean 'passive'"),
        ("global { text=/.*\bno.*/ }", 1, 18, "single quotes"),
        ("X [] or", 1, 8, "expected a request"),
        ("pattern {\n  X [upos=NOUN\n}", 3, 1, "expected ',' or ']'"),
        ("pattern { X []", 1, 15, "but the pattern ends"),
        ("X []; X << Y", 1, 12, "no word is declared as Y"),
        ("X [] with { X -> Y } without { X < Y }", 1, 36, "no word is declared as Y"),
        ("V [] without { v -[obj]-> O }", 1, 16, "v and V would be different words"),
        ("X [upos=noun]", 1, 9, "Did you mean 'NOUN'"),
        ("X [upos=NOUN, upos=PRON]", 1, 15, "given twice"),
        ("X [lemma=“be”]", 1, 10, "straight double quotes"),
        ("X [lemma='be']", 1, 10, "straight double quotes"),
        ('X [lemma="be]', 1, 10, "not closed"),
        ("X –[obj]-> Y", 1, 3, "plain hyphens"),
        ("X [upos!=NOUN]", 1, 8, "<>"),
        ("X [deprel=obj]", 1, 4, "Write an edge"),
        ("X -[1=nsubj:pass]-> Y", 1, 7, "without its subtype"),
        ("X -> Y; X.form = Y", 1, 16, "Y is the name of a word"),
        ("X -> Y -> Z", 1, 8, "A clause joins two words"),
        ("X -> X", 1, 3, "on both sides"),
        ("[upos=NOUN]", 1, 1, "needs a name"),
        ("patern { X [] }", 1, 1, "Did you mean 'pattern'"),
        ("X [] without { }", 1, 6, "is empty"),
        ("X [form=/a(/]", 1, 9, "unterminated subpattern"),
        ("X [form=/a/g]", 1, 9, "only flag"),
        ('X [form=re"a|b"]', 1, 9, "OCaml"),
        ("X [form=/(?!a).*/]", 1, 9, "lookaround"),
        (r"X [form=/(a)\1/]", 1, 9, r"\1 is not supported"),
        ("X [form=/[[:upper:]]/]", 1, 9, "[:alpha:]"),
        ("X [form=/(a{999}){999}/]", 1, 9, "limit of 50,000 parts"),
        ("A []; B []; C []; A << B; B << C", 1, 1, "nothing joins the words A, B, C"),
        ("e: X -> Y", 1, 1, "named edges"),
        ("X$ []", 1, 2, "names with $"),
        ("X -[E:nsubj]-> Y", 1, 5, "enhanced edges"),
        ("X -[obj]->> Y", 1, 8, "paths with a label"),
        ("X [lemma=verbs.lemma]", 1, 10, "lexicons"),
        ("X -> Y; X.__id__ < Y.__id__", 1, 11, "start with __"),
        ("global { is_projective }", 1, 10, "is_projective"),
        ("pattern { X [] } commands { del_node X }", 1, 18, "commands"),
        pytest.param("X [form=/" + "(" * 5000 + "/]", 1, 9, "nested", id="deep"),
        pytest.param("X [form=/a{" + "9" * 5000 + "}/]", 1, 9, "limit of 50,000 parts", id="count"),
        ("X [form=/a{30000}/|/b{30000}/]", 1, 20, "limit of 50,000 parts"),
        pytest.param("X [form=/" + "[" * 50_000 + "/]", 1, 9, "unterminated", id="brackets"),
        pytest.param("X [];" * 1_000_000, 1, 100_001, "longer than the limit", id="huge"),
        pytest.param(";".join(f"X -> Y{n}" for n in range(50)), 1, 1, "limit of 40", id="many"),
    ],
)
def test_a_fault_has_its_line_column_and_cause(text, line, column, cause):
    with pytest.raises(InputError) as caught:
        Pattern(text)
    assert str(caught.value).startswith(f"the pattern, line {line}: column {column}: ")
    assert cause in str(caught.value)


def test_a_mangled_pattern_is_read_or_refused_in_our_words(tmp_path):
    (tmp_path / "list.txt").write_text("a\n")
    sentence = as_sentence(conllu("a/NOUN/0/root b/NOUN/1/obj"))
    tokens = re.findall(r"\w+|\s+|.", EVERYTHING)
    rng, read = random.Random(0), 0
    for _ in range(2 * int(os.environ.get("SYNTHLANG_TEST_ROUNDS", "150"))):
        mangled = list(tokens)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(mangled))
            mangled[at : at + rng.randint(0, 3)] = rng.choices(
                [*tokens, *"\0\r\ud800²$'#"], k=rng.randint(0, 2)
            )
        try:
            pattern = Pattern("".join(mangled), tmp_path)
        except InputError as error:
            assert error.line and error.cause.startswith("column ")
        else:
            assert pattern.found_in(sentence) == bool(list(pattern.matches(sentence)))
            read += 1
    assert read > 10


def test_a_mistyped_name_or_a_missing_file_is_not_read_as_a_request(tmp_path):
    with pytest.raises(SettingError, match="Did you mean 'passive'"):
        Pattern("pasive")
    with pytest.raises(InputError, match=r"mine\.grew: cannot read it"):
        Pattern("mine.grew", tmp_path)
    assert Pattern(" Passive or passive ") == Pattern("passive")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_however_they_were_saved(encoding, tmp_path):
    (tmp_path / "list.txt").write_text("café\nb\n", encoding="utf-8")
    folder = tmp_path / "other"
    folder.mkdir()
    (folder / "list.txt").write_text(' "B" \n\nCAFE\u0301\t', encoding=encoding, newline="\r\n")
    (folder / "my.grew").write_text(
        EVERYTHING.replace("; ", " ;\u00a0% why\n"), encoding=encoding, newline="\r\n"
    )
    pattern = Pattern("other/my.grew", tmp_path)
    assert pattern.signature == Pattern(EVERYTHING, tmp_path).signature
    assert (pattern.files, pattern.names) == ((folder / "my.grew", folder / "list.txt"), {"X"})
    (folder / "list.txt").write_text("b\n")
    assert Pattern("other/my.grew", tmp_path).signature != pattern.signature


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        (" \n", "no entries"),
        ("1,000\n,\ngive, send\n", "line 3: 'give, send' is not one"),
        ("a\t3\n", "not one"),
    ],
)
def test_a_list_that_would_match_nothing_is_refused(entries, cause, tmp_path):
    (tmp_path / "list.txt").write_text(entries)
    with pytest.raises(InputError, match=cause):
        Pattern('X [lemma=@"list.txt"]', tmp_path)


def test_or_joins_names_and_requests():
    sentences = [as_sentence(conllu(f"it/PRON/2/{label} {verb}/VERB/0/root")) for label, verb in
                 [("nsubj:pass", "seen"), ("nsubj", "gave"), ("nsubj", "saw")]]  # fmt: skip
    for text in ("passive % leaks\n or pattern { X [form=gave] }", "X [form=gave] or passive"):
        assert list(map(Pattern(text).found_in, sentences)) == [True, True, False]


def test_only_text_form_and_ids_need_no_tree():
    assert not Pattern("global { text=/a.*/; form=/a.*/ } or global { sent_id=a }").needs_tree
    assert Pattern("global { text=/a.*/ } or global { xpos=/DT.*/ }").needs_tree
    assert Pattern("global { text=/a.*/ } without { X [] }").needs_tree
