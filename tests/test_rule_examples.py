"""Every rule has an example in the reference. test_reference.py holds the page to their output."""

import re
import sys
import tomllib

from support import ROOT

sys.path.append(str(ROOT))
from tools.reference import languages, rule_examples, rules


def test_every_rule_has_an_example_in_which_it_changes_something():
    assert set(rule_examples.EXAMPLES) == set(rules.built_in())
    for name in rules.built_in():
        examples = list(rule_examples.of_rule(name))
        assert examples and all(example.before != example.after for example in examples), name


def test_every_file_of_typology_is_shown():
    assert set(rule_examples.TYPOLOGY) == {path.stem for path in (ROOT / "examples" / "typology").iterdir()}


def test_keys_are_listed_as_a_file_spells_them():
    keys = re.findall(r"^\| `(\w+)` \|", "\n".join(rules.page()), re.MULTILINE)
    assert {"with", "as"} <= set(keys) and not [key for key in keys if key.endswith("_")]


def test_the_bundled_files_can_be_copied_from_their_page():
    _sentence, *files = re.findall(r"```text\n(.*?)```", "\n".join(languages.page()), re.DOTALL)
    assert files and all(map(tomllib.loads, files))
