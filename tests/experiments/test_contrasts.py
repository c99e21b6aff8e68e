"""Effects, interactions and pictures, from results with known effects."""

from dataclasses import replace

import pytest

pytest.importorskip("matplotlib")

from made_up import LAYOUT, doses, results_of

from synthlang.experiments import plots
from synthlang.experiments.cells import Cell
from synthlang.experiments.contrasts import difference
from synthlang.experiments.report import comparisons, contrast_tables, score_tables, significance_rows
from synthlang.experiments.results import Result, Sample
from synthlang.experiments.tables import Display
from synthlang.families.factors import Factor
from synthlang.scores.metrics import mean

NAMED = [Factor("order", ("fixed", "free")), Factor("case", ("none", "overt"))]


def free_order_needs_case(order, case):
    return 30 if (order, case) == ("free", "none") else 60


def leads(results):
    tables = comparisons(results, NAMED)
    return {title: [each.tests["score"] for each in contrasts] for title, contrasts in tables.items()}


def test_an_interaction_is_a_difference_of_differences():
    found = leads(results_of(NAMED, free_order_needs_case))
    expected = {"Differences": [0, -30, 0], "Effects": [-15, 15], "Interactions": [30]}
    for title, tests in found.items():
        assert [test.difference for test in tests] == pytest.approx(expected[title], abs=1)
    assert [test.arrow for tests in found.values() for test in tests] == ["", "↓", "", "↓", "↑", "↑"]
    assert found["Differences"][1].corrected == pytest.approx(3 * found["Differences"][1].p)


def test_two_seeds_give_differences_but_no_mark_and_no_p():
    results = results_of(NAMED, free_order_needs_case, seeds=(1, 2))
    tables = comparisons(results, NAMED)
    displays = [*score_tables(results, LAYOUT, lambda *_: "")[0], *contrast_tables(tables, LAYOUT)]
    text = "".join(display.markdown() for display in displays)
    assert "## Interactions" in text and not {"↑", "↓", "("} & set(text) and "| p |" not in text
    assert {row["p"] for row in significance_rows(tables, lambda *_: "")} == {None}


def test_unfinished_cells_do_not_bias_a_contrast():
    results = results_of(NAMED, lambda *levels: 50, seeds=(1, 2, 3, 4), noise=0)
    for run in results[-4:]:
        run.samples = {"score": Sample(",".join(["0.9 1"] * 12), mean)}
    [interaction] = leads(results[:-1])["Interactions"]
    assert interaction.by_seed == [0, 0, 0] and interaction.p == 1
    without_a_cell = leads([run for run in results if run.cell.language != "free+overt"])
    assert list(map(len, without_a_cell.values())) == [2, 0, 0]


def against_zeros(statistics, **ours):
    def runs(sample):
        return [Result(Cell("m", "", "", seed, ""), {}, {}, {"x": sample}) for seed in (1, 2, 3)]

    zeros = Sample(",".join(["0 1"] * len(statistics)), mean, items=ours.get("items", ()))
    return difference(runs(Sample(",".join(statistics), mean, **ours)), runs(zeros)).tests.get("x")


def test_the_lines_of_a_document_are_one_item():
    lines = ["1 1"] * 20 + ["0 1"] * 20
    assert against_zeros(lines).p < 0.001
    by_document = against_zeros(lines, items=[at // 10 for at in range(40)])
    assert (by_document.difference, by_document.items) == (50, 4) and by_document.p > 0.1
    assert against_zeros(lines, items=[0] * 40).items == 40


def test_only_the_same_sentences_are_paired_and_one_is_too_few():
    assert against_zeros(["1 1", "0 1"], sentences="others") is None
    assert against_zeros(["1 1"]).margin is None


def test_a_wide_table_is_continued_in_latex():
    latex = Display("T", [["", *"abcdef"], ["row", *["1" * 25] * 6]], 1, "Caption.").latex()
    assert latex.count("row & ") == 2 and latex.count("1" * 25) == 6 and latex.count("Caption.") == 1


def test_a_sweep_has_a_heat_map_and_five_lines_to_a_panel():
    factors = [doses(name, 0, 0.25, 0.5, 0.75, 1) for name in ("scrambling", "marking")]
    results = results_of(factors, lambda one, other: 40 * float(one) + 4 * float(other), (1,), noise=0)
    figures = dict(plots._figures(results[:-1], LAYOUT, factors))
    assert list(figures) == ["curves.png", "doses.png", "heatmap.png"]
    assert [len(axes.lines) for axes in figures["curves.png"].axes[::2]] == [5, 5, 5, 5, 4]
    assert figures["curves.png"].axes[0].get_xlabel() == "Source words seen in training"
    heat, _ = figures["heatmap.png"].axes
    values = heat.images[0].get_array()
    assert (heat.get_ylabel(), len(heat.texts)) == ("scrambling", 24)
    assert values[4, 1] - values[0, 0] == pytest.approx(41)


def test_doses_have_their_own_control_and_the_full_set_as_references():
    dosed = {"a-0": 0, "a-100": 100, "b-5": 5}
    controls, series = ({name: name[0] + ending for name in dosed} for ending in ("-control", ""))
    factor = Factor("training", ("full", *dosed, "a-control", "b-control"), dosed, controls, series)
    results = results_of([factor], len, (1,))
    first, _ = plots._against_levels(results, LAYOUT.titles, [factor], [factor], LAYOUT).axes
    assert [text.get_text() for text in first.get_legend().get_texts()] == ["full", "a-control"]
    assert list(first.get_xticks()) == [0, 100]


def test_a_difference_that_never_varies_is_no_test():
    results = results_of(NAMED, free_order_needs_case, noise=0)
    for run in results:
        if run.cell.language == "free+none":
            run.samples = {"score": Sample(",".join([f"0.{3000 + run.cell.seed} 1"] * 12), mean)}
    differences = next(contrast_tables(comparisons(results, NAMED), LAYOUT)).markdown()
    assert differences.count("| `fixed`, `none` | 3 | 0 (no variation) |") == 2
    assert "correction for 1 test." in differences


def test_each_control_is_dashed_and_has_its_own_panel_of_differences():
    factors = [Factor("language", ("a", "b", "c"), controls={"c": "b"})]
    results = results_of(factors, lambda level: 10 * "abc".index(level) ** 2, (1,), noise=0)
    curves, *gaps = plots._curves(results, LAYOUT.curve, factors, replace(LAYOUT, chance={"valid": 50})).axes
    assert [line.get_linestyle() for line in curves.lines[:3]] == ["--", "--", "-"]
    assert list(curves.lines[3].get_ydata()) == [50, 50]
    found = {axes.get_title(): round(axes.lines[0].get_ydata()[-1]) for axes in gaps}
    assert found == {"Against language a": 10, "Against language b": 29}


def test_heat_maps_share_a_scale_on_which_yellow_is_better():
    factors = [NAMED[0], doses("x", 0, 1), doses("y", 0, 1)]
    results = results_of(factors, lambda order, x, y: 9 * len(order) + int(x), (1,), 0, ("score", "bits"))
    layout = replace(LAYOUT, titles={"score": "Score", "bits": "Bits"}, costs=["bits"])
    panels = plots._heat_maps(results, layout.titles, factors, layout).axes
    images = [image for axes in panels for image in axes.images]
    assert len({image.get_clim() for image in images}) == 1 and all(image.colorbar for image in images)
    assert [image.cmap.name for image in images] == ["viridis", "viridis_r"] * 2


def test_the_whole_corpus_is_a_point_among_the_sizes():
    factor = Factor("size", ("10", "all"), {"10": 10})
    results = results_of([factor], len, (1,))
    results[0].lines, results[1].lines = 10, 500
    [axes] = plots._against_levels(results, LAYOUT.titles, [factor], [factor], LAYOUT).axes
    assert (list(axes.get_xticks()), axes.get_xlabel()) == ([10, 500], "Training lines (log scale)")


def test_scores_of_zero_have_no_negative_axis_and_a_lone_model_no_title():
    results = results_of(NAMED, lambda *levels: 0, (1,))
    for run in results:
        run.cell, run.figures, run.curve = run.cell._replace(target="fr", size="all"), {"score": 0}, ()
    [bars], [lines] = (figure.axes for _, figure in plots._figures(results, LAYOUT, NAMED))
    assert bars.get_xlim() == (0, 1) and -0.1 < lines.get_ylim()[0] < 0 < 1 == lines.get_ylim()[1]
    assert bars.get_title() == lines.get_title() == ""
    results[0].cell = results[0].cell._replace(model="big")
    assert [title for title, _ in plots._groups(results, ())] == ["big", "m"]


def test_names_in_a_picture_are_not_formulas():
    factors = [Factor("order", ("fixed", "$\\free^$")), NAMED[1]]
    results = results_of(factors, lambda *levels: 50, (1,))
    for run in results:
        run.curve = ()
    assert list(plots.plots(results, LAYOUT, factors)) == ["interactions.png"]
