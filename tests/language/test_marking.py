import pytest
from support import SAMPLE, say

import synthlang

WORKED_EXAMPLE = {
    "none": "the woman her sisters her often invited for dinner say .",
    "syncretic": "the woman.arg.sg her sister.arg.pl she.arg.sg often invited.arg.pl for dinner say.arg.sg .",
    "overt": "the woman.nsubj.sg her sister.nsubj.pl she.dobj.sg often invited.dobj.sg.nsubj.pl for dinner "
    "say.nsubj.sg .",
    "implicit": "the womankar her sisterkon shekin often invitedkinkon for dinner saykar .",
    "declension": "the womankar her sisterpon shekit often invitedkitpon for dinner saykar .",
}


def worked_example(case, **options):
    return synthlang.Language("SOV", case, **options).apply(next(synthlang.read(SAMPLE)), 0).text


@pytest.mark.parametrize("case", ["none", "syncretic", "overt", "implicit"])
def test_worked_example(case):
    assert worked_example(case, controlled=False) == WORKED_EXAMPLE[case]


@pytest.mark.parametrize(
    "lexicon",
    [
        "sister\t2\nshe\t3\n",
        "sister 2\nshe 3",
        '__LEMMA__\t__FREQ__\t__DECL__\n"\t9\t1\nsister\t7\t2\nshe\t5\t3\n',
        "\ufeffLemma;Class\r\n\r\nsister;2\r\n;\r\nshe;3\r\n",
        'My lexicon,\nlemma,class\n",",1\nsister,2.0\nshe,3.0\n',
    ],
)
def test_worked_example_with_a_lexicon(tmp_path, lexicon):
    (tmp_path / "lexicon").write_bytes(lexicon.encode())
    assert worked_example("declension", lexicon=tmp_path / "lexicon") == WORKED_EXAMPLE["declension"]


@pytest.mark.parametrize("row", ["she\t4", "she\tx", "she", "sister\t3"])
def test_bad_lexicon_rows_are_placed(tmp_path, row):
    (tmp_path / "lexicon").write_text(f"sister\t2\n{row}\n")
    with pytest.raises(synthlang.InputError, match="lexicon, line 2"):
        worked_example("declension", lexicon=tmp_path / "lexicon")


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("says=say/VBZ/0/root", "say"),
        ("says=say/VERB/0/root/Number=Sing|Person=3|Tense=Pres", "say"),
        ("tries=_/VBZ/0/root", "try"),
        ("am=be/VBP/0/root", "is"),
        ("’re=be/VBP/0/root", "is"),
        ("'s=be/VBZ/0/root", "is"),
        ("'s=have/VBZ/0/root", "have"),
        ("'ve=have/VBP/0/root", "have"),
        ("were=be/VBD/0/root", "was"),
        ("be/VB/0/root", "be"),
        ("said=say/VBD/0/root/Number=Sing|Person=3|Tense=Past", "said"),
        ("thanks=thank/VBD/0/root", "thanks"),
    ],
)
def test_agreement_goes_and_tense_stays(word, expected):
    assert say(word) == expected


def test_agreement_options():
    assert say("Says=say/VBZ/0/root", agreement="keep") == "says"
    assert say("Says=say/VBZ/0/root", casing="keep") == "Say"
    assert say("sagt=sagen/VBZ/0/root", lang="de") == "sagt"
    assert say("sagte=sagen/VBD/0/root", lang="de", agreement="lemma") == "sagen"


def test_true_casing_lowers_only_positional_capitals():
    words = "The/DT/2/det BBC/NN/3/nsubj met/VBD/0/root Ada/NNP/3/obj"
    assert say(words, "OSV", casing="true") == "Ada the BBC met"
    assert say("Ada/NNP/2/nsubj met/VBD/0/root I/PRP/2/obj", casing="true") == "Ada met I"


def test_relative_pronoun_takes_its_antecedents_number():
    words = "men=man/NNS/0/root who/WP/3/nsubj run/VBP/1/acl:relcl"
    assert say(words, case="overt") == "men who.nsubj.pl run.nsubj.pl"


def test_verb_marking():
    words = "we/PRP/2/nsubj gave/VBD/0/root Ada/NNP/2/iobj figs=fig/NNS/2/obj"
    verbs = [say(words, case="overt", verb_marking=v).split()[1] for v in ("all", "subject", "none")]
    assert verbs == ["gave.dobj.pl.iobj.sg.nsubj.pl", "gave.nsubj.pl", "gave"]


def test_copula_is_marked_and_predicate_is_not():
    assert (
        say("cats=cat/NNS/3/nsubj are=be/VBP/3/cop pets=pet/NNS/0/root", case="overt")
        == "cat.nsubj.pl is.nsubj.pl pets"
    )


@pytest.mark.parametrize(
    "options",
    [{"lexicon": "x"}, {"verb_marking": "all"}, {"per_clause": True}, {"lang": "de", "agreement": "remove"}],
)
def test_options_that_could_do_nothing_are_refused(options):
    with pytest.raises(synthlang.SynthlangError):
        synthlang.Language(**options)
