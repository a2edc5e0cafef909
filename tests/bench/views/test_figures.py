import warnings
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from scipy.stats import binomtest
from sklearn.metrics import precision_score, recall_score

import polarity
from polarity.bench.report import Report
from polarity.bench.views import figures
from polarity.bench.views.charts import charts as list_charts
from polarity.bench.views.charts import featured
from polarity.data.dataset import Dataset
from polarity.errors import PolarityError
from polarity.render import drawing

SAVED = Path(__file__).parents[2] / "fixtures" / "results-format-1.json"


@pytest.fixture
def report():
    return Report.load(SAVED)


@pytest.fixture(scope="module")
def crowded():
    """25 methods with long names, and ten classes."""
    random = np.random.default_rng(0)
    stars = np.arange(120) % 10 + 1
    texts = [" ".join(f"w{round(s + random.normal())}" for _ in range(4)) for s in stars]
    alphas = "|".join(str(n / 4) for n in range(1, 25))
    methods = [f"nb:negation=false,alpha={alphas},weighting=counts", "majority"]
    data = Dataset("stars", texts, stars)
    return polarity.compare(methods, data, task="rating", folds=2, learning_curve=True, jobs=1)


def svg_texts(draw):
    root = ElementTree.fromstring(drawing.rendered(draw, "svg"))
    return [node.text for node in root.iter("{http://www.w3.org/2000/svg}text")]


def label_faults(chart):
    """The labels of a figure that touch another or leave the canvas."""
    boxes, faults = [], []

    def draw():
        figure = chart.draw()
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        with pytest.MonkeyPatch.context() as patch:
            # Only the texts that are really drawn count: axes keep spare tick labels.
            drawn = []
            patch.setattr(Text, "draw", lambda text, _: drawn.append(text))
            figure.set_layout_engine("none")
            canvas.draw()
        for text in drawn:
            if text.get_text() and text.get_visible() and text.get_rotation() % 90 == 0:
                boxes.append((text.get_text(), text.get_window_extent().padded(-1)))
        faults.extend(name for name, box in boxes if figure.bbox.count_contains(box.corners()) < 4)
        return figure

    drawing.rendered(draw, "svg")
    assert boxes
    return faults + [(a, b) for (a, one), (b, two) in combinations(boxes, 2) if one.overlaps(two)]


def test_labels_stay_apart_with_many_methods_and_classes(crowded):
    charts = {chart.section: chart for chart in list_charts(crowded.data)}
    assert len(charts) == 6
    assert {name: label_faults(chart) for name, chart in charts.items()} == {n: [] for n in charts}
    names = svg_texts(charts["intervals"].draw)
    assert len({name for name in names if name.startswith("nb:")}) == 24


def test_the_lowest_error_is_drawn_on_top(crowded):
    assert figures.speed(crowded.data, crowded.ranked()).axes[0].yaxis_inverted()


def test_pairwise_p_values_are_holm_corrected_mcnemar_tests(report):
    rows, truth = report.ranked(), np.array(report.data["tests"]["2021"]["labels"])
    flipped = np.where(truth == "positive", "negative", "positive")
    for row, wrong in zip(rows, (0, 3, 12), strict=True):
        row["predictions"] = [*flipped[:wrong].tolist(), *truth[wrong:].tolist()]
    weak, strong, middle = (binomtest(0, losses).pvalue for losses in (3, 12, 9))
    expected = [[1, weak, 3 * strong], [weak, 1, 2 * middle], [3 * strong, 2 * middle, 1]]
    assert figures.pairwise_p_values(report.data, rows) == pytest.approx(np.array(expected))
    verdicts = figures.pairwise(report.data, rows).axes[0].collections[0].get_array()
    assert verdicts.tolist() == [[None, 0, 1], [0, None, 1], [-1, -1, None]]


def test_radar_scores_agree_with_scikit_learn(report, crowded):
    row, truth = report.ranked()[-1], report.data["tests"]["2021"]["labels"]
    found = figures.radar_scores(row, ["negative", "positive"])
    pair = truth, row["predictions"]
    assert found["recall"] == recall_score(*pair, pos_label="positive")
    assert found["precision"] == precision_score(*pair, pos_label="positive")
    assert found["specificity"] == recall_score(*pair, pos_label="negative")
    row, truth = crowded.ranked()[0], crowded.data["tests"]["cv"]["labels"]
    expected = recall_score(truth, row["predictions"], average="macro")
    assert figures.radar_scores(row, list(range(1, 11)))["recall"] == pytest.approx(expected)


def test_the_time_gap_curve_plots_each_periods_score(report):
    line = figures.time_gap(report.data).axes[0].lines[0]
    assert line.get_ydata().tolist() == [100, 90]


def test_featured_rows_include_the_best_of_each_family():
    families = ["supervised"] * 5 + ["lexicon", "lexicon", "unsupervised"]
    rows = [{"family": family, "rank": rank} for rank, family in enumerate(families)]
    assert [row["rank"] for row in featured(rows, 4)] == [0, 1, 5, 7]


def test_names_stay_text_whatever_the_users_settings(report):
    names = ["$x$ $\\frac$", "_<script>&", "好 👍 \x00\ud800\uffff"]
    rows = [row | {"method": name} for row, name in zip(report.ranked(), names, strict=True)]
    with matplotlib.rc_context({"text.usetex": True}), warnings.catch_warnings():
        warnings.simplefilter("error")
        shown = svg_texts(lambda: figures.radar(rows, ["negative", "positive"]))
    assert shown[-3:] == [*names[:2], "好 👍 \\x00\\ud800\ufffd"]


def test_short_names_keep_what_tells_them_apart():
    sweep = [f"nb:negation=false,alpha={a},weighting={w}" for a in (1, 2) for w in ("log", "tfidf")]
    assert drawing.short(sweep) == ["nb:1,log", "nb:1,tfidf", "nb:2,log", "nb:2,tfidf"]
    sweep = [f"wmd-knn:k={k},max_words=none" for k in (5, 15)]
    assert drawing.short([*sweep, "nb:alpha=2"]) == ["wmd-knn:k=5", "wmd-knn:k=15", "nb:alpha=2"]
    labels = drawing.short([f"{'a' * 20}{middle}{'z' * 20}" for middle in "xy"])
    assert len(set(labels)) == 2
    assert max(map(len, labels)) <= 22


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_spread_keeps_labels_apart_inside_and_in_order(heights):
    wanted = np.array(heights)
    places = drawing.spread(wanted, 0.05)
    assert places.min() >= 0 and places.max() <= 1 + 1e-9
    assert (np.diff(np.sort(places)) >= 0.05 - 1e-9).all()
    assert (np.diff(wanted[np.argsort(places)]) >= 0).all()


def test_files_are_repeatable_and_stay_in_their_folder(report, tmp_path):
    row = report.ranked()[0] | {"method": "../../up: $x$"}
    report.data |= {"results": [row], "learning_curve": [], "distances": None}
    report.data["protocol"]["same_period"] = None
    first, second = (report.save_figures(tmp_path / name / "new", "PDF") for name in "ab")
    assert [path.relative_to(tmp_path / "a" / "new").as_posix() for path in first] == [
        "intervals-1-2021.pdf",
        "confusion-1-2021-1-up-x.pdf",
        "radar-1-2021.pdf",
    ]
    assert first[0].read_bytes().startswith(b"%PDF")
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]


def test_bad_targets_are_refused(report, tmp_path):
    with pytest.raises(PolarityError, match="unknown figure format 'gif'"):
        report.save_figures(tmp_path, ["svg", "gif"])
    with pytest.raises(PolarityError, match="not a folder"):
        report.save_figures(SAVED)
    assert not list(tmp_path.iterdir())


def test_intervals_are_those_of_the_ranking_metric(reviews):
    report = polarity.compare("majority", reviews, metric="macro_f1")
    chart = next(chart for chart in list_charts(report.data) if chart.section == "intervals")
    (axes,), row = chart.draw().axes, report.results[0]
    assert axes.get_xlabel().startswith("macro F1")
    drawn = np.concatenate([line.get_xdata() for line in axes.lines])
    assert drawn / 100 == pytest.approx([*row["interval"], row["macro_f1"]])
