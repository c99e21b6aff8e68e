"""Natural spacing, sentence case, and the words that markup brings."""

import lzma
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ORDERS, trees

from synthlang import Language
from synthlang.syntax.punctuation import find_punctuation
from synthlang.trees.convert import as_sentence
from synthlang.trees.sentence import Sentence


def parsed(words, comments=""):
    """From `form[=lemma][/TAG]` items. A `+` after one is SpaceAfter=No, and `du:2` a multiword token."""
    rows, number = [], 1
    for item in words.split():
        item, misc = (item[:-1], "SpaceAfter=No") if item.endswith("+") else (item, "_")
        if token := re.fullmatch(r"(.+):(\d)", item):
            rows.append([f"{number}-{number + int(token[2]) - 1}", token[1], *"_" * 7, misc])
            continue
        word, _, tag = item.partition("/")
        form, _, lemma = word.partition("=")
        tag = tag or ("X" if form[0].isalnum() else "PUNCT")
        rows.append([str(number), form, lemma or form.lower(), tag, "_", "_", "", "punct", "_", misc])
        number += 1
    root = next(row for row in rows if row[3] not in ("_", "PUNCT"))
    for row in (row for row in rows if row[3] != "_"):
        row[6:8] = ("0", "root") if row is root else (root[0], "punct" if row[3] == "PUNCT" else "dep")
    return as_sentence(comments + "".join("\t".join(row) + "\n" for row in rows))


def natural(words, order=None, *rules, comments="", **options):
    def arrange(out, draws):
        if order:
            out.drop(set(range(len(out.forms))) - set(map(int, order)))
            out.order = map(int, order)

    options = {"casing": "keep", "agreement": "keep", "spacing": "natural", "controlled": False} | options
    sentence = parsed(words, comments) if isinstance(words, str) else words
    return Language(rules=[arrange, *rules], **options).apply(sentence, 0).text


@pytest.mark.parametrize(
    ("words", "order", "lang", "expected"),
    [
        ("a+ ,+ b c !", None, "en", "a,b c !"),
        ("a b+ , c+ .", "31204", "en", "c b, a."),
        ('a "+ b c+ " d', "132405", "en", '"c b" a d'),
        ('a "+ b c+ " d', "432105", "en", '"c b" a d'),
        ("a (+ b c+ ) d", "132405", "en", "(c b) a d"),
        ("a &quot;+ b c+ &quot;", "13240", "en", "&quot;c b&quot; a"),
        ("a „+ b c+ “", "13240", "de", "„c b“ a"),
        ("it+ 's/AUX good", "021", "en", "it good's"),
        ("it+ s/AUX good", "021", "en", "it good s"),
        ("well+ -+ known", "02", "en", "well known"),
        ("a+ ,+ 5 3", "3120", "en", "3, 5 a"),
        ("a+ —+ b c", "0132", "en", "a—c b"),
        ("l'+ ami « dort bien » !", "0243516", "fr", "l' « bien dort » ami !"),
        ("l'+ ami vieil", "021", "fr", "l'vieil ami"),
        ("dort+ -il bien", "021", "fr", "dort bien-il"),
        ("猫+ が+ Mac+ と+ PC+ 。", "310245", "ja", "とが猫Mac PC。"),
        ("가 나+ .", "102", "ko", "나 가."),
        ("pain du:2 de le four+ .", "12304", "fr", "du four pain."),
        ("pain du:2 de le four+ .", "23104", "fr", "le four de pain."),
    ],
)
def test_neighbours_keep_their_spacing_and_rules_do_the_rest(words, order, lang, expected):
    assert natural(words, order, lang=lang) == expected


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("a ( b c ) , d .", "en", "d ( c b ) , a ."),
        ("a (b c) , d .", "en", "d (c b) , a."),
        ("a ( b c ) ; d !", "fr", "d (c b) ; a !"),
    ],
)
def test_a_tokenized_sentence_stays_tokenized_when_its_words_move(text, lang, expected):
    words = " ".join(re.findall(r"\S", text))
    assert natural(words, "61324507", comments=f"# text = {text}\n", lang=lang) == expected


def test_without_misc_the_text_comment_decides_and_then_the_rules():
    words = "I do n't/PART owe ( you ) $ 5 , or 3 % ."
    assert natural(words) == "I don't owe (you) $5, or 3%."
    assert natural(words, comments="# text = Something else\n") == "I don't owe (you) $5, or 3%."
    text = "I don't  owe ( you ) $5 ,or 3 %."
    assert natural(words, comments=f"# text = {text}\n") == text


@pytest.mark.parametrize(
    ("noted", "gap"), [(r"\s\s", "  "), (r"\u00A0", "\xa0"), (r"\n\n", " "), (r"\t", " "), (r"\u2028", " ")]
)
def test_escaped_spaces_are_read_but_never_break_the_line(noted, gap):
    sentence = parsed("a b")
    sentence.misc[:] = [f"SpacesAfter={noted}"] * 2
    assert natural(sentence) == f"a{gap}b"


@pytest.mark.parametrize("apostrophe", ["'", "’", "&apos;"])
def test_changed_forms_do_not_fuse(apostrophe):
    it_is = f"it+ {apostrophe}s=be/AUX"
    does_not = f"doesn{apostrophe}t:2 does=do/AUX n{apostrophe}t=not/PART"
    assert natural(it_is) == f"it{apostrophe}s"
    assert natural(it_is, agreement="remove") == natural(it_is, controlled=True) == "it is"
    assert natural(does_not, agreement="remove") == f"don{apostrophe}t"
    assert natural(does_not, agreement="remove", controlled=True) == "do not"


def test_markers_stand_apart_from_words_but_not_from_marks():
    def mark(out, draws):
        out.affix(0, "ka", "NOM")
        out.insert("o", "after", 2)

    assert natural("can+ not go+ .", None, mark) == "canka not go o."


@pytest.mark.parametrize("words", ["Au:2 À le four+ .", "Au:2 à le four+ ."])
def test_a_multiword_token_follows_the_letter_case(words):
    assert natural(words, lang="fr") == natural(words, lang="fr", casing="sentence") == "Au four."
    assert natural(words, lang="fr", casing="lower") == natural(words, lang="fr", casing="true") == "au four."
    assert natural(words, "2013", lang="fr", casing="sentence") == "Four au."
    assert natural("Pain au:2 à le four", "1230", lang="fr", casing="sentence") == "Au four pain"


def test_an_unparsed_line_stays_as_it_is():
    assert natural(Sentence.without_tree(["Well", ",", "猫", "が"], "too long")) == "Well , 猫 が"


@pytest.mark.parametrize(
    ("words", "order", "lang", "expected"),
    [
        ("The cat sat+ .", "2013", "en", "Sat the cat."),
        ("the cat sat+ .", "2013", "en", "sat the cat."),
        ("I sat", "10", "en", "Sat I"),
        ("Nora/PROPN sat", "10", "en", "Sat Nora"),
        ("Buy iPhones", "10", "en", "iPhones buy"),
        ("A BIG CAT", "120", "en", "BIG CAT A"),
        ("(+ The cat+ )", "0213", "en", "(Cat the)"),
        ('She said "+ We won+ "', "243510", "en", '"Won we" said she'),
        ('She said+ , "+ I won/VERB+ "', "1023546", "en", 'Said she, "Won I"'),
        ('"+ Home+ " is sweet', "43012", "en", 'Sweet is "home"'),
        ('He saw "+ Oslo/PROPN again+ "', "012435", "en", 'He saw "again Oslo"'),
        ("Irmak iyi", "10", "tr", "İyi ırmak"),
        ("Hunde/NOUN bellen", "10", "de", "Bellen Hunde"),
    ],
)
def test_sentence_case_moves_the_capitals_of_position(words, order, lang, expected):
    assert natural(words, order, lang=lang, casing="sentence") == expected
    assert natural(words, lang=lang, casing="sentence") == natural(words, lang=lang)


def test_a_marker_that_comes_first_takes_the_capital():
    def prefix(out, draws):
        out.affix(0, "ka", "NOM", before=True)

    def particle(out, draws):
        out.insert("ka", "before", 0)

    assert natural("Cats sit", None, prefix, casing="sentence") == "Kacats sit"
    assert natural("Cats sit", None, particle, casing="sentence") == "Ka cats sit"


@pytest.mark.parametrize("casing", ["lower", "true", "sentence"])
def test_protected_words_keep_their_letter_case(casing):
    sentence = parsed("Tag url", "# Protected = Yes\n")
    sentence.misc[:] = ["Protected=Yes"] * 2
    assert natural(sentence, "10", casing=casing) == "url Tag"


@pytest.mark.parametrize("marks", ["&quot; &quot;", "&apos; &apos;", "&#91; &#93;", "&lt; &gt;", '" &quot;'])
def test_escaped_quotes_and_brackets_pair_up(marks):
    opener, closer = marks.split()
    assert find_punctuation(parsed(f"a {opener} b {closer} c")).pairs == {1: 3}


@settings(max_examples=150, deadline=None)
@given(
    trees(punctuation=True),
    st.lists(st.sampled_from(["_", "SpaceAfter=No", r"SpacesAfter=\n"]), min_size=12, max_size=12),
    st.sampled_from([*ORDERS, "shuffle"]),
    st.sampled_from(["suffix", "prefix", "word", "phrase"]),
    st.sampled_from(["en", "fr", "ja"]),
    st.sampled_from([[], ["drop-punctuation"]]),
)
def test_only_white_space_differs_from_the_words(sentence, misc, order, form, lang, rules):
    sentence.misc[:] = misc[: len(sentence)]
    rules = [{"rule": "case", "form": form}, *rules]
    out = Language(order, rules=rules, lang=lang, spacing="natural", casing="sentence").apply(sentence, 0)
    assert out.text.replace(" ", "") == "".join(out.words)
    assert out.text == " ".join(out.text.split())


@pytest.mark.parametrize(
    ("name", "lang"), [("ewt/test", "en"), ("ud/fr", "fr"), ("ud/ja", "ja"), ("ud/zh", "zh")]
)
def test_treebanks_come_back_exactly(data, name, lang):
    path = data / f"{name}.conllu.xz"
    blocks = lzma.decompress(path.read_bytes()).decode().strip().split("\n\n")
    texts = [re.search("^# text = (.*)", block, re.MULTILINE)[1] for block in blocks]
    sentences = [as_sentence(f"{block}\n") for block in blocks]
    for casing in ("keep", "sentence"):
        language = Language.load("unchanged", lang=lang, casing=casing)
        assert [out.text for out in map(language.apply, sentences, range(len(sentences)))] == texts
