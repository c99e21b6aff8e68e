"""The rules that edit the words that a pattern names."""

from itertools import islice

import pytest
from support import SAMPLE, assert_valid, conllu, run

import synthlang
from synthlang import Language
from synthlang.syntax.english_forms import indefinite_article
from synthlang.trees.convert import as_sentence

GAVE = (
    "Nora/PROPN/2/nsubj gave=give/VBD/0/root the/DET/4/det cook/NN/2/iobj an=a/DET/7/det old/ADJ/7/amod "
    "net/NN/2/obj ./PUNCT/2/punct"
)
GAVE_TO = (
    "Nora/PROPN/2/nsubj gave=give/VBD/0/root a/DET/4/det net/NN/2/obj to/ADP/7/case the/DET/7/det "
    "cook/NN/2/obl ./PUNCT/2/punct"
)
WONT = "I/PRON/4/nsubj wo=will/AUX/4/aux n't=not/PART/4/advmod go/VB/0/root ./PUNCT/4/punct"
ASIDE = (
    "Ivo/PROPN/5/nsubj ,/PUNCT/3/punct however/ADV/5/advmod ,/PUNCT/3/punct said=say/VBD/0/root "
    '"/PUNCT/7/punct nets=net/NNS/5/obj "/PUNCT/7/punct ./PUNCT/5/punct'
)
BOTH = "Ivo/PROPN/4/nsubj and/CCONJ/3/cc Nora/PROPN/1/conj sleep/VBP/0/root ./PUNCT/4/punct"
AMAZING = "An=a/DET/4/det amazing/ADJ/4/amod five/NUM/4/nummod days=day/NNS/0/root/Number=Plur"


def edited(words, *rules, **options):
    options = {"rules": list(rules), "casing": "sentence"} | options
    return Language.load("unchanged", **options).apply(conllu(words), 0)


def drop(where, **keys):
    return {"rule": "drop", "where": where, **keys}


def replace(where, **keys):
    return {"rule": "replace", "where": where, **keys}


def insert(where, place, **keys):
    return {"rule": "insert", "where": where, "place": place, "form": "ka"} | keys


def move(where, to):
    return {"rule": "move", "where": where, "to": to}


@pytest.mark.parametrize(
    ("words", "rule", "text"),
    [
        (GAVE, drop("X [upos=ADJ]"), "Nora gave the cook a net."),
        (GAVE, drop("* -[obj]-> X"), "Nora gave the cook an old."),
        (GAVE, drop("* -[obj|iobj]-> X", phrase=True), "Nora gave."),
        (GAVE, drop("X [lemma=give]", phrase=True), ""),
        (GAVE, drop("X []"), ""),
        (WONT, drop("X [lemma=not]"), "I will go."),
        (WONT, drop("X [lemma=will]"), "I not go."),
        (WONT, drop("X [upos=PRON]"), "Won't go."),
        (ASIDE, drop("X [upos=ADV]"), 'Ivo said "nets".'),
        (ASIDE, drop("X [upos=PROPN]"), 'However, said "nets".'),
        (ASIDE, drop("X [lemma=net]"), "Ivo, however, said."),
        (GAVE, replace("X [upos=ADJ]", form="new"), "Nora gave the cook a new net."),
        (GAVE, replace("X [upos=VERB]", lemma="sell"), "Nora sold the cook an old net."),
        (GAVE, replace("X [lemma=cook]", form="Baker"), "Nora gave the Baker an old net."),
        (BOTH, replace("X [upos=PROPN]", form="someone"), "Someone and someone sleep."),
        (WONT, replace("X [upos=AUX]", form="must"), "I must not go."),
        (GAVE, insert("X [lemma=net]", "before"), "Nora gave the cook an old ka net."),
        (GAVE, insert("X [upos=ADJ]", "before"), "Nora gave the cook a ka old net."),
        (GAVE, insert("X [upos=NOUN]", "before phrase"), "Nora gave ka the cook ka an old net."),
        (GAVE, insert("X [upos=VERB]", "after"), "Nora gave ka the cook an old net."),
        (GAVE, insert("X [upos=VERB]", "after phrase"), "Nora gave the cook an old net ka."),
        (WONT, insert("X [upos=VERB]", "before phrase"), "Ka I won't go."),
        (GAVE, move("V -[obj]-> X", "before V"), "Nora an old net gave the cook."),
        (GAVE, move("X -[nsubj]-> Y", "before Y"), "Gave Nora the cook an old net."),
        (GAVE, move("V -[obj|iobj]-> X; V -[nsubj]-> Y", "after Y"), "Nora the cook an old net gave."),
        (GAVE, move("V -[obj|iobj]-> X; V -[nsubj]-> Y", "before Y"), "The cook an old net Nora gave."),
        (WONT, move("V -> X; X [lemma=not]", "after V"), "I will go not."),
        (WONT, move("V -[aux]-> X; V -[nsubj]-> Y", "before Y"), "Won't I go."),
        (ASIDE, move("V -[obj]-> X; V -[nsubj]-> Y", "before Y"), '"Nets" Ivo, however, said.'),
        (GAVE, {"rule": "by-length", "order": "short-first"}, "Nora gave the cook an old net."),
        (GAVE, {"rule": "by-length", "order": "long-first"}, "An old net gave the cook Nora."),
        (
            GAVE,
            {"rule": "by-length", "order": "long-first", "relations": ["obj", "iobj"]},
            "Nora gave an old net the cook.",
        ),
        (
            GAVE,
            {"rule": "by-length", "order": "long-first", "where": "X [upos=NOUN]"},
            "Nora gave the cook an old net.",
        ),
    ],
)
def test_an_edit_gives_a_text_that_reads_as_written(words, rule, text):
    assert edited(words, rule).text == text


@pytest.mark.parametrize(
    ("word", "lemma", "form"),
    [
        *(("walked=walk/VBD", *each) for each in [("stop", "stopped"), ("try", "tried"), ("undo", "undid")]),
        *(("walked=walk/VBN", *each) for each in [("write", "written"), ("visit", "visited")]),
        *(("going=go/VBG", *each) for each in [("die", "dying"), ("see", "seeing"), ("begin", "beginning")]),
        *(("is=be/VBZ", *each) for each in [("go", "goes"), ("have", "has"), ("play", "plays")]),
        *(("nets=net/NNS", *each) for each in [("box", "boxes"), ("child", "children"), ("woman", "women")]),
        *(("older=old/JJR", *each) for each in [("big", "bigger"), ("good", "better"), ("able", "abler")]),
        ("oldest=old/JJS", "famous", "most famous"),
        ("him=he/PRP", "they", "them"),
        ("his/PRP$", "we", "our"),
        ("these=this/DT", "that", "those"),
        # The spelling is trusted over the tag, so a fault of agreement is not mended.
        ("walk/VBZ", "run", "run"),
        ("walks=walk/VBP", "run", "runs"),
    ],
)
def test_a_lemma_is_inflected_as_the_word_was(word, lemma, form):
    assert edited(f"{word}/0/root", replace("X []", lemma=lemma)).text == form


def test_the_article_follows_the_sound():
    vowels = "apple hour FBI 8 18 11,000 uncle unimportant".split()
    consonants = "net house unit European one US 180 5".split()
    assert [word for word in vowels + consonants if indefinite_article(word) == "an"] == vowels


def test_later_rules_take_a_replaced_word_for_the_real_one():
    rule = replace("X [lemma=cook]", lemma="baker")
    for later in ("pseudo-words", {"rule": "case", "paradigm": "declension"}):
        direct = Language(rules=[later]).apply(conllu(GAVE.replace("cook", "baker")), 0)
        assert Language(rules=[rule, later]).apply(conllu(GAVE), 0).to_conllu() == direct.to_conllu()


def test_edits_bring_back_nothing_that_a_controlled_language_closed():
    rules = [replace("X [upos=VERB]", lemma="seem"), replace("X [upos=NOUN]", lemma="apple")]
    words = "She/PRP/2/nsubj is=be/VBZ/0/root a/DET/4/det cook/NN/2/obj"
    assert Language(rules=rules).apply(conllu(words), 0).text == "she seem a apple"


def test_the_next_of_equals_takes_a_dropped_words_place():
    def arcs(out):
        return [(word.form, word.deprel) for word in as_sentence(out.to_conllu())]

    assert ("Nora", "nsubj") in arcs(edited(BOTH, drop("X [form=Ivo]")))
    quoted = '"/PUNCT/3/punct will/AUX/3/aux go/VB/0/root Ivo/PROPN/3/nsubj'
    assert ("Ivo", "root") in arcs(edited(quoted, drop("X [form=go]")))


@pytest.mark.parametrize(
    ("name", "words", "text", "links"),
    [
        (
            "dative-prepositional",
            GAVE,
            "Nora gave an old net to the cook.",
            "0-0 1-1 2-6 3-7 4-2 5-3 6-4 7-8",
        ),
        ("dative-double-object", GAVE_TO, "Nora gave the cook a net.", "0-0 1-1 2-4 3-5 5-2 6-3 7-6"),
        ("aann-numeral-first", AMAZING, "A five amazing days", "0-0 1-2 2-1 3-3"),
        ("pro-drop", "I/PRON/3/nsubj 'm=be/AUX/3/cop old/ADJ/0/root", "Am old", "1-0 2-1"),
        ("pro-drop", BOTH.replace("Ivo/PROPN", "You/PRON"), "You and Nora sleep.", "0-0 1-1 2-2 3-3 4-4"),
    ],
)
def test_bundled_edits(name, words, text, links):
    out = Language.load(name).apply(conllu(words), 0)
    assert (out.text, out.to_pharaoh()) == (text, links)


@pytest.mark.parametrize("order", ["original", "SOV", "VOS", "OSV"])
def test_flags_see_an_alternated_dative_as_if_the_source_had_it(order):
    double = GAVE.replace("an=a/DET/7/det old/ADJ/7/amod", "a/DET/6/det")
    for name, given, wanted in (
        ("dative-prepositional", double, GAVE_TO),
        ("dative-double-object", GAVE_TO, double),
    ):
        language = Language.load(name, order=order, case="overt")
        assert language.apply(conllu(given), 0).text == edited(wanted, order=order, case="overt").text


def test_a_line_with_no_word_left_keeps_its_place(tmp_path):
    path = tmp_path / "silent.toml"
    path.write_text("""rules = [{ rule = "drop", where = "X []" }]""")
    size = len(list(synthlang.read(SAMPLE)))
    options = ["transform", SAMPLE, "--language", path, "--order", "SOV", "--case", "overt", "-q"]
    assert run(*options).stdout == "\n" * size
    assert run(*options, "--to", "conllu").stdout.count("# sent_id") == size


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"rule": "drop"}, "'where' is missing"),
        (replace("X []"), "must be given"),
        (replace("X []", relation="root"), "only one"),
        (replace("X []", relation="obl:To"), "small letters"),
        (move("V -> X", "after Y"), "no word named Y"),
        (move("V -> X", "after X"), "other than X"),
        (move("V -> X", "V"), "'before' or 'after' and a name"),
    ],
)
def test_an_edit_that_cannot_work_is_refused(rule, message):
    with pytest.raises(synthlang.SynthlangError, match=message):
        Language(rules=[rule])


def test_edited_treebanks_are_valid_and_other_sentences_stay(data, tmp_path):
    sentences = list(islice(synthlang.read(data / "ewt" / "dev.conllu.xz"), 300))
    unchanged, blocks = Language.load("unchanged"), []
    for name in ("pro-drop", "dative-prepositional", "dative-double-object", "aann-numeral-first"):
        language = Language.load(name)
        for index, sentence in enumerate(sentences):
            out = language.apply(sentence, index)
            if out.order == list(range(len(sentence))):
                assert out.text == unchanged.apply(sentence, index).text
            else:
                blocks.append(out.to_conllu().replace("# sent_id = ", f"# sent_id = {name}-"))
    rows = "".join(blocks).splitlines(keepends=True)
    (tmp_path / "out.conllu").write_text("".join(row for row in rows if not row.startswith("# new")))
    assert len(blocks) > 50
    assert_valid(tmp_path / "out.conllu")


@pytest.mark.parametrize(
    ("clitic", "verb", "rest", "wanted"),
    [
        ("'d=would", "gone=go/VBN", "", "had"),
        ("'d=would", "go/VB", "", "would"),
        ("'s=be", "got=get/VBN", "", "has"),
        ("'s=be", "eaten=eat/VBN", "fish/NN/3/obj", "has"),
        ("'s=be", "eaten=eat/VBN", "", "is"),
        ("'s=be", "given=give/VBN", "fish/NN/3/obj", "is"),
    ],
)
def test_the_tree_tells_a_clitic_have_that_the_lemma_hides(clitic, verb, rest, wanted):
    sentence = conllu(f"it/PRP/3/nsubj {clitic}/AUX/3/aux {verb}/0/root {rest}")
    assert Language.load("pro-drop").apply(sentence, 0).words[0] == wanted
    assert Language(agreement="keep").apply(sentence, 0).words[1] == wanted
    assert Language().apply(sentence, 0).words[1] == wanted.replace("has", "have")


def test_under_pro_drop_a_verb_keeps_its_subjects_marker():
    language = Language.load("pro-drop", order="SOV", case="overt")
    assert language.apply(conllu(WONT), 0).text == "Won't go.nsubj.sg."


def test_a_dative_leaves_an_aside_its_commas():
    words = GAVE_TO.replace("./PUNCT", ",/PUNCT/9/punct Ivo/PROPN/7/appos ./PUNCT")
    assert Language.load("dative-double-object").apply(conllu(words), 0).text == edited(words).text


def test_an_edit_is_built_only_beside_a_control_that_keeps_the_text(tmp_path):
    family = {"source": SAMPLE, "languages": ["original", "pro-drop"], "controlled": False}
    with pytest.raises(synthlang.SynthlangError, match="List unedited"):
        synthlang.build(family, tmp_path / "confounded")
    control, language = (Language.load(name, order="VOS") for name in ("unedited", "pro-drop"))
    assert control.apply(conllu(GAVE), 0).text == language.apply(conllu(GAVE), 0).text
