import json
import unicodedata
import warnings
from collections import Counter
from functools import cache

import pytest
from support import ROOT, lines

import synthlang
from synthlang.grammar.sets.challenge_sets import target_side
from synthlang.scores.roles.accuracy import OUTCOMES, role_accuracy, role_outcomes

CASES, FORMATS = ROOT / "tests/cases/scores", ROOT / "tests/formats"
FRENCH_WORDS = """pos,en_sg,en_pl,fr_sg,fr_pl,gender
noun,cat,cats,chat,chats,m
noun,bee,bees,abeille,abeilles,f
noun,dog,dogs,chien,chiens,m
verb,loves,love,aime,aiment,
"""
CLAUSE = "S -> N.1[n=?a]:nsubj V:head N.2[n=?b]:obj '.':punct <=> {} where ?a != ?b\n"
GRAMMARS = {
    # The clause's rule writes the particles, and gives the target no tree.
    "ja": CLAUSE.format("N.1 'ga' N.2 'o' V")
    + "N[n=1] -> 'dog' <=> 'inu'\nN[n=2] -> 'cat' <=> 'neko'\nV -> 'sees' <=> 'miru'",
    "said": """S -> N.1[n=?a]:nsubj V:head N.2[n=?b]:obj C:ccomp where ?a != ?b
        C -> M:nsubj W:head
        N[n=1] -> 'a'
        N[n=2] -> 'b'
        M -> 'c'
        V -> 'tells' <=> 'dit'
        W -> 'sleeps' <=> 'dort'""",
    # The nouns differ only in their vowel signs, and the verb agrees in gender.
    "hi": """S -> N.1[n=?a]:nsubj V[n=?a]:head O[n=?b]:obj <=> N.1 O V where ?a != ?b
        O[n=?x] -> N[n=?x] <=> N ADP:case
        ADP -> 'को'
        N[n=m] -> 'grandfather' <=> 'दादा'
        N[n=f] -> 'grandmother' <=> 'दादी'
        V[n=m] -> 'sees' <=> 'देखता' 'है'
        V[n=f] -> 'sees' <=> 'देखती' 'है'""",
}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    @cache
    def write(name):
        folder = tmp_path_factory.mktemp(name)
        if name == "fr":
            (folder / "words.csv").write_text(FRENCH_WORDS)
            grammar = synthlang.Grammar.load("constructions", vocabulary=folder / "words.csv")
        elif name in GRAMMARS:
            grammar = synthlang.Grammar.fromstring(GRAMMARS[name])
        else:
            grammar = synthlang.Grammar.load(CASES / f"{name}.scfg")
        table = synthlang.challenge(folder, grammar=grammar)[-1]
        return table, [json.loads(line) for line in lines(table)]

    return write


def judged(table, records, reference, hypotheses):
    """Copies of the reference's line, after the whole set, take the hypotheses."""
    record = next(record for record in records if record["target"] == reference)
    longer = table.with_name("longer.jsonl")
    longer.write_text("".join(json.dumps(r) + "\n" for r in [*records, *[record] * len(hypotheses)]))
    outcomes = role_outcomes([*(r["target"] for r in records), *hypotheses], longer)
    return dict(zip(hypotheses, outcomes[len(records) :]))


JUDGEMENTS = [
    ("cs", "muž sleduje ženu .", {
        "Ženu sleduje muž.": "right",
        "muž ženu sleduje": "right",
        "muže sleduje žena": "swapped",
        "žena sleduje muže": "swapped",
        "muž sleduje žena": "undecidable",
        "muž sleduje": "undecidable",
        "muž sledují ženu": "disagreeing",
        "muži sledují ženu": "right",
    }),
    ("cs", "dítě sleduje ženy .", {"ženy sleduje dítě": "right", "ženy sledují dítě": "swapped"}),
    ("cs", "ženy sledují dívky .", {"ženy vidí dívky": "right", "dívky sledují ženy": "swapped"}),
    ("de", "der Mann zeigt der Frau das Kind", {
        "der Frau zeigt der Mann das Kind": "right",
        "der Mann zeigt das Kind der Frau": "right",
        "die Frau zeigt dem Mann das Kind": "swapped",
        "der Mann zeigt dem Kind die Frau": "swapped",
        "dem Mann zeigt die Frau das Kind": "swapped",
        "der Mann zeigt das Kind": "undecidable",
    }),
    ("de", "der Mann neben den Frauen sieht das Kind", {
        "das Kind sieht der Mann neben den Frauen": "right",
        "der Mann bei den Frauen sieht das Kind": "right",
        "der Mann neben den Frauen sehen das Kind": "disagreeing",
        "die Frauen neben dem Mann sehen das Kind": "swapped",
        "der Mann sieht das Kind neben den Frauen": "swapped",
    }),
    ("de", "der Mann , den die Frauen sehen , sieht das Kind", {
        "Das Kind sieht der Mann, den die Frauen sehen.": "right",
        "der Mann , den die Frauen sehen , sehen das Kind": "disagreeing",
        "der Mann , den die Frauen sieht , sehen das Kind": "disagreeing",
    }),
    ("fr", "le chat montre l' abeille aux chiens .", {
        "Le chat montre aux chiens l’abeille.": "right",
        "le chat montre les chiens à l' abeille": "swapped",
        "l' abeille montre le chat aux chiens": "swapped",
    }),
    ("fr", "le chat qui connaît les chiens aime l' abeille .", {
        "un chat qui connaît des chiens adore une abeille": "right",
        "le chat que les chiens connaissent aime l' abeille": "swapped",
        "le chat qui connaît l' abeille aime les chiens": "swapped",
        "le chat qui connaît les chiens aiment l' abeille": "disagreeing",
        "le chat qui connaissent les chiens aime l' abeille": "disagreeing",
    }),
    ("fr", "le chat près du chien aime les abeilles .", {
        "les abeilles aime le chat près du chien": "swapped",
        "le chat à côté du chien aime les abeilles": "right",
    }),
    ("fr", "le chat montre l' abeille au chien .", {
        "le chat montre à un chien une abeille": "right",
        "le chat montre une abeille à des chiens": "right",
        "le chat présente l' abeille à un petit chien": "right",
        "le chat montre à une abeille un chien": "swapped",
        "le chat montre l' abeille du chien": "undecidable",
        "le chat montre l' abeille à côté du chien": "undecidable",
        "le chat montre une abeille un chien": "undecidable",
        "le chat l' abeille au chien": "undecidable",
        "le chat une abeille au chien": "undecidable",
        "chat abeille chien": "undecidable",
    }),
    ("fr", "le chat que les chiens connaissent aime les abeilles .", {
        "le chat que connaissent les chiens aime les abeilles": "right",
        "le chat connaissent les chiens aime les abeilles": "undecidable",
        "le chat que les chiens aime les abeilles": "undecidable",
        "le chat les chiens les abeilles": "undecidable",
        "le chat que les chiens aiment connaît les abeilles": "swapped",
    }),
    ("fr", "le chat qui connaît les chiens aime l' abeille .", {
        "le chat qui aime les chiens connaît l' abeille": "swapped",
        "le chat connaît les chiens qui aiment l' abeille": "swapped",
        "le chat qui aime les chiens adore l' abeille": "undecidable",
        "le chat qui connaît les chiens qui aiment l' abeille": "undecidable",
        "le chat qui connaît les chiens montre l' abeille": "undecidable",
    }),
    ("fr", "le chat aime l' abeille qui connaît les chiens .", {
        "le chat connaît l' abeille qui aime les chiens": "swapped",
    }),
    ("fr", "le chat près des chiens aime l' abeille .", {
        "le chat près d' un chien aime l' abeille": "right",
        "le chat et les chiens aiment l' abeille": "undecidable",
        "le chat des chiens aime l' abeille": "undecidable",
        "le chat près des chiens l' abeille": "undecidable",
        "le chat aime près des chiens l' abeille": "swapped",
    }),
    ("de", "der Junge zeigt der Frau den Mann", {
        "ein Junge zeigt der alten Frau den alten Mann": "right",
        "ein Junge zeigt einer Frau einen Mann": "undecidable",
    }),
    ("ja", "inu ga neko o miru", {
        "neko o inu ga miru": "right",
        "inu ga neko o": "right",
        "inu o neko ga miru": "swapped",
        "inu neko miru": "undecidable",
    }),
    ("said", "a dit b c dort", {
        "so a dit b c dort": "right",
        "a dort b c dit": "swapped",
        "c dit b a dort": "swapped",
    }),
    ("hi", "दादा दादी को देखता है", {
        "दादी को दादा देखता है": "right",
        "दादा को दादी देखती है": "swapped",
        "दादा दादी को देखती है": "disagreeing",
    }),
]  # fmt: skip


@pytest.mark.parametrize(("name", "reference", "expected"), JUDGEMENTS, ids=range(len(JUDGEMENTS)))
def test_judgements(written, name, reference, expected):
    assert judged(*written(name), reference, [*expected]) == expected


@pytest.mark.parametrize("name", ["cs", "de", "fr", "ja", "hi"])
def test_every_reference_is_right_and_every_reverse_is_swapped(written, name):
    table, records = written(name)
    # The extra word makes the scorer read the line, and not just compare it.
    assert set(role_outcomes([f"so {record['target']}" for record in records], table)) == {"right"}
    reverses = [records[r["reverse_line"] - 1]["target"] if r["reverse_line"] else "" for r in records]
    expected = ["swapped" if reverse else "undecidable" for reverse in reverses]
    assert role_outcomes(reverses, table) == expected


def test_a_reverse_differs_only_in_the_two_roles(written):
    _, records = written("de")
    ditransitives = [record for record in records if "indirect_object" in record]
    assert records[12] in ditransitives
    for record in ditransitives:
        ours, theirs = record["source"].split(), records[record["reverse_line"] - 1]["source"].split()
        assert ours[1::3][:2] + ours[-1:] == [theirs[-1], theirs[4], theirs[1]]


@pytest.mark.parametrize(
    ("name", "reference", "expected"),
    [
        ("cs", "muž sleduje ženu .", {"ženu sleduje muž": "right", "muže sleduje žena": "swapped"}),
        ("de", "der Mann neben den Frauen sieht das Kind", {
            "den Mann neben den Frauen sieht das Kind": "swapped",
            "der Mann neben den Frauen sehen das Kind": "disagreeing",
        }),
    ],
)  # fmt: skip
def test_version_1_files_are_read_by_their_forms_too(written, name, reference, expected):
    table, records = written(name)
    keys = json.loads(lines(FORMATS / "challenge-1.jsonl")[0])
    old = [{key: record[key] for key in keys} | {"version": 1} for record in records]
    assert judged(table, old, reference, [*expected]) == expected


def test_references_must_be_the_sets_own(written):
    table, records = written("cs")
    references = [record["target"] for record in records]
    respelt = [unicodedata.normalize("NFD", line.upper().replace(" .", ".")) for line in references]
    assert synthlang.score(respelt, respelt, challenge=table)["roles"]["all"]["right"] == 100
    with pytest.raises(synthlang.InputError, match=r"its sentence 1 is 'muž .*but that reference is"):
        synthlang.score(references, references[::-1], challenge=table)


def test_a_source_with_two_references_is_a_warning(tmp_path):
    (tmp_path / "words.csv").write_text(FRENCH_WORDS)
    options = {"grammar": "constructions", "vocabulary": tmp_path / "words.csv"}
    with warnings.catch_warnings(action="error"):
        synthlang.challenge(tmp_path / "plain", **options)
    with pytest.warns(synthlang.SynthlangWarning, match="more than 50% of those") as caught:
        synthlang.challenge(tmp_path / "sov", "sov", **options)
    sources = Counter(lines(tmp_path / "sov/challenge.en"))
    shared = sum(count for count in sources.values() if count > 1)
    assert f"{shared} of {sources.total()} lines share their source" in str(caught[0].message)


def test_version_2_sample():
    hypotheses = ["le président montre la femme à l' enfant", "le président qui connaît les femmes remercie"]
    assert role_outcomes(hypotheses, FORMATS / "challenge-2.jsonl") == ["swapped", "undecidable"]


def test_results_by_construction(written):
    table, records = written("fr")
    hypotheses = [
        r["target"].replace("aime ", "aiment ") if "attractor" in r["constructions"] else r["target"]
        for r in records
    ]
    roles = role_accuracy(hypotheses, table)
    assert [*roles][:2] == ["all", "affirmative"]
    assert [*roles][6:] == [
        "attractor", "ditransitive", "no-attractor", "object-relative", "prepositional", "subject-relative"
    ]  # fmt: skip
    assert roles["attractor"] == dict.fromkeys(OUTCOMES, 0) | {"right": 50, "disagreeing": 50, "count": 72}
    assert roles["no-attractor"]["right"] == roles["ditransitive"]["right"] == 100


def test_a_label_cannot_hide_a_row(tmp_path):
    grammar = synthlang.Grammar.fromstring(GRAMMARS["ja"] + " {negative}")
    with pytest.raises(synthlang.InputError, match=r"line 4: the label \{negative\}"):
        synthlang.challenge(tmp_path, grammar=grammar)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 2', '"version": 3', "versions up to 2"),
        ('"target_nouns"', '"nouns"', "'target_nouns' is missing"),
        ('"verb": 0', '"verb": 7', "no place"),
        ('"relative": false', '"relative": []', "'relative' cannot be"),
        ('["ditransitive"]', "[1]", "list of names"),
        ("{", "", "invalid JSON"),
    ],
)
def test_bad_files_are_placed(tmp_path, old, new, cause):
    (tmp_path / "bad.jsonl").write_text("\n" + lines(FORMATS / "challenge-2.jsonl")[0].replace(old, new))
    with pytest.raises(synthlang.InputError, match=f"bad.jsonl, line 2: .*{cause}"):
        role_outcomes([""], tmp_path / "bad.jsonl")


def test_target_side():
    assert target_side(synthlang.Grammar.load("constructions")) == "fr"
    with pytest.raises(synthlang.InputError, match="one side"):
        target_side(synthlang.Grammar.load("recursive"))
