"""What a language does, and what it refuses, when it is given no flag."""

import gzip
import re
import unicodedata
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
from support import ORDERS, SAMPLE, conllu, run

import synthlang
from synthlang import InputError, Language
from synthlang.errors import SettingError

CASES = Path(__file__).parents[1] / "cases" / "language"
GOOD = conllu("we/PRP/2/nsubj saw/VBD/0/root it/PRP/2/obj")


def refusal(text, tmp_path, *options):
    (source := tmp_path / "in.conllu").write_text(text)
    message = run("transform", source, "-o", tmp_path / "out.txt", "-q", *options, fails=True).stderr
    assert not (tmp_path / "out.txt").exists()
    return message


def test_side_channels_are_closed_unless_they_are_asked_for():
    words = conllu("she/PRP/4/nsubj wo=will/MD/4/aux n't=not/PART/4/advmod thank/VB/0/root him=he/PRP/4/obj")
    assert Language("OVS")(words).text == "he will not thank she"
    assert Language("OVS", controlled=False)(words).text == "him wo n't thank she"


def test_text_with_no_tags_goes_without_the_controls_unless_they_are_asked_for():
    assert Language("shuffle")("him", parser="none").text == "him"
    with pytest.raises(SettingError, match="caseless-pronouns needs"):
        Language("shuffle", controlled=True)("him", parser="none")


def test_a_case_rule_that_says_it_is_incomplete_stays_so():
    words = conllu("Nora/NNP/4/nsubj and/CC/3/cc Ivo/NNP/1/conj slept/VBD/0/root")
    assert " ivo " in Language(rules=[{"rule": "case", "complete": False}])(words).text
    assert " ivo.nsubj.sg " in Language(rules=["case"])(words).text


def test_unchanged_gives_the_source():
    written = run("transform", SAMPLE, "--language", "unchanged").stdout.splitlines()
    assert written == re.findall("^# text = (.*)", SAMPLE.read_text(), re.MULTILINE)


def test_first_lines_and_repeated_lines_both_draw_every_order_alike():
    language = Language("random")
    rows = [conllu(f"dog{n}/NN/2/nsubj saw/VBD/0/root it/PRP/2/obj") for n in range(600)]
    one_by_one = [out for row in rows for out in synthlang.transform([row], language)]
    assert [out.text for out in one_by_one] == [language(row).text for row in rows]
    for outs in (one_by_one, synthlang.transform([GOOD] * 600, language)):
        counts = Counter(out.drawn_order for out in outs)
        assert all(70 < counts[order] < 130 for order in ORDERS)


def test_draws_do_not_depend_on_how_a_sentence_was_typed():
    plain = conllu("café/NN/2/nsubj has/VBZ/0/root Ivo/NNP/5/nmod:poss 's/POS/3/case tea/NN/2/obj")
    typed = unicodedata.normalize("NFD", plain).replace("'", "’")
    first, second = (synthlang.transform([text] * 20, "shuffle") for text in (plain, typed))
    assert [out.order for out in first] == [out.order for out in second]


def test_other_languages_are_refused_until_they_are_named(data, tmp_path):
    for path in sorted(data.glob("ud/*.conllu.xz")):
        sentences = list(islice(synthlang.read(path), 100))
        with pytest.raises(InputError, match="--lang"):
            list(synthlang.transform(sentences, "sov"))
    with pytest.raises(InputError, match="--lang"):
        synthlang.check(sentences, ["sov"])
    with pytest.raises(InputError, match="--lang"):
        Language("SOV")(sentences)
    assert len(Language("SOV", lang="en")(sentences)) == 100
    result = run("transform", data / "ud/fr.conllu.xz", "--order", "SOV", fails=True)
    assert "does not look like English" in result.stderr and not result.stdout


def test_no_stretch_of_english_is_refused(data):
    sentences, language = list(synthlang.read(data / "ewt/test.conllu.xz")), Language()
    stretches = [sentences[start : start + 7] for start in range(0, len(sentences), 7)]
    assert sum(len(list(synthlang.transform(some, language))) for some in stretches) == len(sentences)


def test_another_script_is_refused_at_once(tmp_path):
    assert "--lang" in refusal((CASES / "japanese-sov.conllu").read_text(), tmp_path, "--order", "SVO")


def test_labels_of_another_scheme_are_refused_where_a_rule_reads_them(tmp_path):
    text = GOOD + GOOD.replace("nsubj", "subj").replace("\tobj", "\tcomp:obj")
    message = refusal(text, tmp_path, "--order", "SOV")
    assert "in.conllu, line 5" in message and "(subj, comp)" in message
    assert len(run("transform", "--order", "shuffle", stdin=text).stdout.splitlines()) == 2


def test_untagged_arguments_are_refused_where_a_rule_needs_their_tags(tmp_path):
    text = (CASES / "no-tags.conllu").read_text()
    for options in (["--order", "SOV"], ["--case", "overt", "--no-controlled"]):
        assert "no UPOS or Penn tag on the argument 'Goats'" in refusal(text, tmp_path, *options)
    assert run("transform", "--order", "SOV", "--no-controlled", stdin=text).stdout == "goats ropes chew\n"


def test_a_treebank_with_no_words_or_no_trees_is_refused(tmp_path):
    assert "every FORM" in refusal(conllu("_/PRP/2/nsubj _/VBD/0/root _/PRP/2/obj"), tmp_path)
    assert "no trees" in refusal(conllu("we/X/0/root saw/X/1/dep it/X/1/dep"), tmp_path, "--order", "SOV")


def test_a_lexicon_or_key_that_matches_nothing_is_refused(tmp_path):
    (lexicon := tmp_path / "classes.csv").write_text("goat,2\n")
    assert "classes.csv" in refusal(GOOD, tmp_path, "--case", "declension", "--lexicon", lexicon)
    assert "'Entity'" in refusal((CASES / "spans.conllu").read_text(), tmp_path, "--keep-together", "Entity")


def test_a_treebanks_own_segmentation_neither_survives_a_change_nor_counts_as_a_marker():
    def clause(subject, verb, thing, misc):
        text = conllu(f"{subject}/2/nsubj {verb}=have/VBZ/0/root {thing}/2/obj")
        return text.replace("root\t_\t_", f"root\t_\t{misc}")

    corpus = [
        clause("cook/NN", "has", "pans=pan/NNS", "MSeg=ha-s|MGloss=have-3SG"),
        clause("cooks=cook/NNS", "have", "pan/NN", "MSeg=have|MGloss=have"),
    ] * 60
    assert "MSeg" not in Language()(corpus[0]).to_conllu()
    assert "MSeg=ha-s" in Language.load("unchanged")(corpus[0]).to_conllu()
    report = synthlang.check(corpus, ["random"])
    assert report["confounds"] == [] and report["languages"]["random"]["role_ambiguity"] > 0.9
    leaky = [text.replace("\thas\t", "\thave\t") for text in corpus]
    assert synthlang.statistics(leaky)["role_ambiguity_by_cue"]["agreement"] > 0.9


def test_a_foreign_field_beside_an_english_one_is_refused(data, tmp_path, spacy_model):
    sides = (
        gzip.decompress((data / f"multi30k/val.{lang}.gz").read_bytes()).decode() for lang in ("en", "fr")
    )
    rows = islice(zip(*map(str.splitlines, sides)), 40)
    (table := tmp_path / "pairs.tsv").write_text("en\tfr\n" + "".join(f"{en}\t{fr}\n" for en, fr in rows))
    options = ("transform", table, "--parser", "spacy", "--order", "SOV", "--field", "en")
    assert "one of the chosen fields" in run(*options, "--field", "fr", fails=True).stderr
    assert len(run(*options).stdout.splitlines()) == 41


def test_borrowed_words_do_not_make_english_foreign():
    words = (
        "Fresh/JJ/2/amod jalapeño/NN/0/root crème/NN/2/conj fraîche/NN/3/flat piña/NN/2/conj açaí/NN/2/conj"
    )
    assert Language()(conllu(words)).text == "fresh jalapeño crème fraîche piña açaí"


def test_a_table_with_no_name_is_not_taken_for_prose_nor_its_numbers_for_text():
    table = 'id,sentence,label\n1,The dog barked.,0\n2,"Yes, she did.",1\n3,They left.,1\n'
    shuffle = ("transform", "--parser", "none", "--order", "shuffle")
    assert "--field" in run(*shuffle, stdin=table, fails=True).stderr
    assert "only numbers" in run(*shuffle, "--field", "id", stdin=table, fails=True).stderr
    for prose in ("It cost 1,000 pounds.\n" * 3, "Yes, she did.\n" * 3, "Roses are red,\n" * 3):
        assert len(run(*shuffle, stdin=prose).stdout.splitlines()) == 3
