import json
import re

import pandas as pd
import pytest

from polarity.aspects import analyse

COMPLAINTS = [
    "The courier Helen Okafor was rude and the parcel went to 27 Larch Road",
    "The refund is late, write to h.okafor@postbox.net or ring 0161 496 0321",
    "dreadful service from peter quillfeather again",
    "The checkout was awful and took card 5105 1051 0510 5100 twice",
    "@tom_lee9 the app is terrible, order no. 7731",
]
SECRETS = re.compile(
    r"helen|okafor|larch|postbox|\bnet\b|0161|0321|peter|quillfeather|5105|5100|tom_lee|\b7731\b",
    re.IGNORECASE,
)


@pytest.fixture
def complaints(tmp_path):
    texts = [*COMPLAINTS * 8, *["Lovely staff and a great price"] * 20]
    labels = ["negative"] * 40 + ["positive"] * 20
    pd.DataFrame({"text": texts, "label": labels}).to_csv(tmp_path / "in.csv", index=False)
    return tmp_path / "in.csv"


def words_of(document):
    """Its strings, since a share's digits could spell anything."""
    return " ".join(re.findall(r'"[^"]*"', json.dumps(json.loads(document))))


@pytest.mark.parametrize("examples", ["0", "3"])
def test_no_output_of_a_summary_has_a_detail(complaints, run, tmp_path, examples):
    page, data, book = (tmp_path / name for name in ("s.html", "s.json", "s.xlsx"))
    _, printed, _ = run("summary", complaints, "--examples", examples, "--html", page)
    run("summary", complaints, "--examples", examples, "--json", data, "-o", book)

    sheets = pd.read_excel(book, sheet_name=None, engine="openpyxl").values()
    cells = [cell for sheet in sheets for cell in sheet.to_numpy().ravel() if isinstance(cell, str)]
    shown = re.sub(r"<style.*?</style>|<[^>]*>", " ", page.read_text("utf-8"), flags=re.DOTALL)
    for output in (shown, words_of(data.read_text("utf-8")), " ".join(cells)):
        assert "refund" in output
        assert ("[email]" in output) == (examples != "0")
        assert not SECRETS.findall(output)
    assert not SECRETS.findall(printed)


def test_aspects_mask_quotes_and_write_the_users_rows_whole(complaints, run, tmp_path):
    _, printed, _ = run("aspects", complaints, "--top", "50", "-o", tmp_path / "rows.csv")
    assert "The courier [name] was rude" in printed
    assert not SECRETS.findall(printed)
    assert "Helen Okafor" in (tmp_path / "rows.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("The line was bad so ring 0161 496\n0321 about the refund", "[number] about the refund"),
        ("Write to helen.Okafor@postbox.net for a refund", "[email] for a refund"),
        ("I asked Prof. Sparrow for a refund", "[name] for a refund"),
        ("<p>Awful &amp; slow.</p>  No refund   from Helen", "No refund from [name]"),
    ],
)
def test_a_detail_that_a_cut_runs_through_is_masked(text, quote):
    examples = analyse([text], ["refund"])["refund"].examples
    assert [each for side in examples.values() for each in side] == [quote]


def test_a_word_counts_only_where_it_is_no_detail():
    texts = ["The bill was awful"] * 6 + ["The awful bill@postbox.net is awful"] * 20
    assert [(aspect.name, aspect.reviews) for aspect in analyse(texts)] == [("bill", 6)]


def test_the_ending_of_a_site_is_no_topic():
    names = [aspect.name for aspect in analyse(["Stayly.com is awful and the bed is bad"] * 3)]
    assert names == ["bed"]


def test_garbled_text_is_mended_before_it_is_cut():
    assert analyse(["The food ðŸ˜\xa0", "The food wasnâ€™t good"], ["food"])["food"].negative == 2


def test_every_output_of_aspects_says_what_was_read(complaints, run, tmp_path):
    page, data = tmp_path / "a.html", tmp_path / "a.json"
    _, printed, _ = run("aspects", complaints, "--html", page, "--json", data)
    first = json.loads(data.read_text("utf-8"))["notes"][0]
    assert "60 rows of in.csv" in first
    assert printed.splitlines()[1] == first
    assert "60 rows of in.csv" in page.read_text("utf-8")


def test_an_unknown_word_is_a_topic_only_if_it_is_used_as_a_noun():
    texts = ["awful quetzalli again", "the zorblet is awful", "Legroom is awful"] * 3
    assert {aspect.name for aspect in analyse(texts)} == {"zorblet", "legroom"}


def test_a_surname_that_is_a_word_is_masked_and_no_topic(run, tmp_path):
    # Only the praise shows that it is a name, and only the complaints could make it a topic.
    texts = ["Awful meeting with @CFO Kettle Today", "Kettle is awful and the meeting is bad"] * 8
    labels = ["negative"] * 16 + ["positive"] * 16
    texts += ["A great lunch with Helen Kettle"] * 16
    pd.DataFrame({"text": texts, "label": labels}).to_csv(tmp_path / "in.csv", index=False)

    _, document, _ = run("summary", tmp_path / "in.csv", "--json", "-")
    assert "meeting" in [topic["name"] for topic in json.loads(document)["complaints"]]
    assert "with [name] [name]" in document
    assert "kettle" not in document.lower()


def test_aspects_learn_names_from_all_the_texts():
    texts = ["Kettle is awful", "The soup is bad for Kettle", "I met Helen Kettle"] * 2
    summary = analyse(texts)
    assert [aspect.name for aspect in summary] == ["soup"]
    assert summary["soup"].examples["negative"] == ["The soup is bad for [name]"]
