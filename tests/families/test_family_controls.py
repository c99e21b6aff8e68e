import pytest
from support import SAMPLE, run

import synthlang


def family(folder, languages):
    (path := folder / "family.toml").write_text(f"source = '{SAMPLE}'\nlanguages = {languages.split()}")
    return path


@pytest.mark.parametrize(
    ("languages", "controls"),
    [
        ("sov original sov+overt", "original original sov"),
        ("original reverse-full reverse-none", "original reverse-none reverse-none"),
        ("vso sov", "vso vso"),
        ("sov random+overt", "sov sov"),
    ],
)
def test_check_takes_the_controls_that_an_experiment_would(tmp_path, languages, controls):
    report = synthlang.check(family(tmp_path, languages))
    assert list(report["controls"].values()) == controls.split()
    assert report["control"] == controls.split()[0]


def test_a_marker_that_the_own_control_has_too_is_no_confound(tmp_path):
    def longer(report):
        return [found["language"] for found in report["confounds"] if found["kind"] == "token-count"]

    names = "original reverse-full reverse-none"
    assert longer(synthlang.check(synthlang.read(SAMPLE), names.split())) == names.split()[1:]
    assert longer(synthlang.check(family(tmp_path, names))) == []
    printed = run("check", family(tmp_path, names)).stdout
    assert "The control of `reverse-full` is `reverse-none`." in printed
    assert "- `reverse-full` has" in printed and "- `reverse-none` has" not in printed
