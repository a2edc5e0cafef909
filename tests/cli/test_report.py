import json
import re
from pathlib import Path

import pytest

from polarity.cli import main

SAVED = Path(__file__).parents[1] / "fixtures" / "results-format-1.json"


@pytest.fixture
def results(tmp_path):
    """The saved results, cut to one method on one test set."""
    data = json.loads(SAVED.read_text())
    data |= {"learning_curve": [], "distances": None, "disagreements": None}
    data |= {"results": data["results"][:1], "tests": {"2021": data["tests"]["2021"]}}
    (tmp_path / "results.json").write_text(json.dumps(data))
    return tmp_path / "results.json"


@pytest.mark.parametrize(
    ("format", "mark"),
    [("plain", "nb *"), ("markdown", "| nb"), ("latex", "\\begin{tabular}"), ("CSV", "\nnb,")],
)
def test_prints_the_table(format, mark, capsys):
    assert main(["report", str(SAVED), "--format", format]) == 0
    assert mark in capsys.readouterr().out


@pytest.mark.parametrize(
    ("printed", "options"),
    [("plain.txt", []), ("markdown.txt", ["--format", "markdown"]), ("overview.txt", [SAVED])],
)
def test_results_of_an_earlier_release_show_the_same_figures(printed, options, fixtures, run):
    folder = fixtures / "results-0.2.0"
    code, out, _ = run("report", folder / "results.json", *options)
    then = (folder / printed).read_text(encoding="utf-8")

    def figures(text):
        """Intervals apart, which were accuracy's and are now the ranking metric's."""
        lines = (line for line in text.splitlines() if "not weighted" not in line)
        return re.findall(
            r"\* |\d+(?:[.,]\d+)*", re.sub(r"[\d.]+-[\d.]+|F1|95%", "", "\n".join(lines))
        )

    if printed == "overview.txt":
        # Its notes now give each run's signature once, and not for each column.
        out, then = (text.split("\n\n")[0] for text in (out, then))
    assert (code, figures(out)) == (0, figures(then))


def test_writes_the_page_and_the_figures(results, tmp_path, capsys):
    page, folder = tmp_path / "report.html", tmp_path / "figures"
    assert main(["report", str(results), "-o", str(page), "--figures", str(folder)]) == 0
    assert capsys.readouterr().out == ""
    svg, pdf = ({path.stem for path in folder.glob(f"*.{end}")} for end in ("svg", "pdf"))
    assert svg == pdf >= {"intervals", "radar"}
    assert page.read_text(encoding="utf-8").count("<img") == len(svg)


def test_never_overwrites_the_results(results, capsys):
    before = results.read_bytes()
    assert main(["report", str(results), "-o", str(results)]) == 2
    renamed = results.rename(results.with_name("radar.svg"))
    assert main(["report", str(renamed), "--figures", str(renamed.parent)]) == 2
    assert capsys.readouterr().err.count("is an input") == 2
    assert renamed.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b"text,label\ngood,1\n", "not a results file"),
        (b"[]", "damaged"),
        (b"\xff\x00\x80", "damaged"),
        (b"[" * 100_000, "damaged"),
        (SAVED.read_bytes()[:5000], "damaged"),
        (b'{"format": 1}', "damaged"),
        (b'{"format": 2}', "newer release"),
    ],
    ids=range(8),
)
def test_bad_files_get_one_line(content, cause, results, capsys):
    results.write_bytes(content)
    assert main(["report", str(results)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_bad_usage(results, tmp_path, capsys):
    assert main(["report", str(tmp_path / "absent.json")]) == 2
    assert "absent.json" in capsys.readouterr().err
    assert main(["report", str(results), "-o", str(tmp_path / "t.tex"), "--format", "latex"]) == 2
    assert "--format latex > FILE" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_results_saved_again_by_an_editor(encoding, results, capsys):
    results.write_text(json.dumps(json.loads(results.read_text()), indent=2), encoding=encoding)
    assert main(["report", str(results)]) == 0
    assert "75.8-100.0" in capsys.readouterr().out


def test_the_order_of_keys_does_not_matter(results, capsys):
    data = json.loads(SAVED.read_text())
    results.write_text(json.dumps(data | {"tests": dict(reversed(data["tests"].items()))}))
    assert main(["report", str(results)]) == 0
    assert capsys.readouterr().out.split("Test: ")[1].startswith("2021")


def test_several_files_give_one_table(results, tmp_path, run):
    data = json.loads(results.read_text())
    [row] = data["results"]
    row["method"] = "nb"
    results.write_text(json.dumps(data))
    data["dataset"]["name"] = "=other_one"
    data["results"] = [
        row | {"accuracy": 0.125},
        {"method": "svm", "family": "supervised", "test": "2021", "status": "failed", "reason": ""},
    ]
    (other := tmp_path / "other.json").write_text(json.dumps(data))
    nb, svm = run("report", results, other)[1].splitlines()[2:4]
    assert nb.split() == ["nb", "*", f"{100 * row['accuracy']:.1f}", "*", "12.5"]
    assert svm.split() == ["svm", "-", "failed"]
    assert r"=other\_one 2021" in run("report", results, other, "--format", "latex")[1]
    header, nb, svm = run("report", results, other, "--format", "csv")[1].splitlines()
    assert header.endswith(",'=other_one 2021 accuracy")
    assert (nb, svm) == (f"nb,{row['accuracy']},0.125", "svm,,")
    assert run("report", results, other, "-o", tmp_path / "page.html")[0] == 0
    assert "=other_one 2021" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["tuned", "corpora", "matrix"])
def test_results_of_release_0_3_show_the_same_figures(name, fixtures, run, tmp_path):
    saved = fixtures / "results-0.3.0" / f"{name}.json"
    code, out, _ = run("report", saved)
    then = saved.with_suffix(".txt").read_text(encoding="utf-8")
    assert (code, re.findall(r"\d+\.\d+", out)) == (0, re.findall(r"\d+\.\d+", then))
    assert run("report", saved, "-o", tmp_path / "page.html")[0] == 0
