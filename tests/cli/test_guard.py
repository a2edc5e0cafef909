"""No command replaces a file that it has read."""

import shutil
from pathlib import Path

import pytest

from polarity import PolarityError
from polarity.utils.files import write_text
from polarity.utils.guard import guarding

PLUGIN = """
from pathlib import Path
import polarity

class Listed(polarity.PolarityClassifier):
    needs_labels = False
    def learn(self, texts, y):
        self.words_ = Path("hidden.csv").read_text()
    def class_scores(self, texts):
        return [[0.0] * len(self.classes_) for _ in texts]

polarity.register("listed", Listed, family="lexicon")
"""


@pytest.fixture
def files(reviews_csv, run):
    Path("folder").mkdir()
    for name in ("folder/train.csv", "folder/test.csv", "hidden.csv", "plain"):
        shutil.copy(reviews_csv, name)
    Path("words.tsv").write_text("lovely\t2\nawful\t-2\n")
    Path("listed.py").write_text(PLUGIN)
    Path("link.csv").hardlink_to(reviews_csv)


@pytest.mark.parametrize(
    "command",
    [
        "predict afinn folder -o folder/test.csv",
        "predict afinn plain -o plain",
        "predict afinn reviews.csv -o link.csv",
        "predict afinn:lexicon=words.tsv reviews.csv -o words.tsv",
        "predict --plugin listed.py listed reviews.csv -o hidden.csv",
        "bench folder --methods nb --export-splits folder/train.csv",
        "bench reviews.csv --methods nb,afinn:lexicon=words.tsv --json words.tsv",
        "train plain --method nb -o plain",
        "audit folder -o folder/test.csv",
        "aspects folder --html folder/test.csv",
        "lexicon induce folder -o folder/train.csv",
    ],
)
def test_an_input_is_not_replaced(files, run, command):
    output = Path(command.split()[-1])
    before = output.read_bytes()
    code, _, notes = run(*command.split())
    assert (code, output.read_bytes()) == (2, before)
    assert "is an input of this command" in notes


def test_nor_is_the_file_that_a_sheet_was_drawn_from(reviews_csv, run):
    run("sample", reviews_csv, "--label-column", "none", "--for", "estimating", "-o", "sheet.csv")
    before = reviews_csv.read_bytes()
    code, _, notes = run("summary", "sheet.csv", "--json", "reviews.csv")
    assert (code, reviews_csv.read_bytes()) == (2, before)
    assert "is an input" in notes


def test_an_earlier_output_is_replaced_even_if_it_has_the_name_of_the_method(reviews_csv, run):
    Path("nb").write_text("old")
    assert run("train", reviews_csv, "--method", "nb", "-o", "nb")[0] == 0
    assert Path("nb").read_bytes() != b"old"


def test_a_refusal_that_a_reader_swallows_still_stops_the_write(save):
    path = save("mine")
    with guarding([path]):
        with pytest.raises(PolarityError, match="is an input"):
            path.read_text()
        with pytest.raises(PolarityError, match="is an input"):
            write_text(path, "lost")
    assert path.read_text() == "mine"


def test_a_model_does_not_take_the_place_of_a_table(files, run):
    code, _, notes = run("train", "folder", "--method", "nb", "-o", "reviews.csv")
    assert code == 2 and "would not be a .csv file" in notes
