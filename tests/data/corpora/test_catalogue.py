import argparse
import re
import shutil
import zipfile
from collections import Counter
from dataclasses import replace

import pytest
from sklearn.metrics import recall_score

from polarity.cli import data as command
from polarity.data.corpora.absa import load_absa, read_absa
from polarity.data.corpora.catalogue import CATALOGUE, RESOURCES
from polarity.data.corpora.manifest import FILES
from polarity.data.corpora.packaged import imdb_training
from polarity.data.load import load_dataset, load_texts
from polarity.errors import PolarityError

UMSAB = {
    "umsab-arabic": "ar",
    "umsab-french": "fr",
    "umsab-german": "de",
    "umsab-italian": "it",
    "umsab-portuguese": "pt",
    "umsab-spanish": "es",
}
SIZES = {
    "rt": 8_530,
    "pang-lee": 2_000,
    "mr": 10_662,
    "subjectivity": 10_000,
    "imdb": {"train": 25_000, "test": 25_000},
    "sst2": {"train": 6_920, "dev": 872, "test": 1_821},
    "sst5": {"train": 8_544, "dev": 1_101, "test": 2_210},
    "scale": 5_006,
    "semeval": {"train": 11_338, "test": 7_790},
    "sentirueval-banks": {"train": 9_369, "test": 3_302},
    "sentirueval-telecom": {"train": 8_512, "test": 2_198},
    "skytrax": 2_264,
    "muchocine": 3_878,
    "coah": 1_816,
    "absa-restaurants": {"train": 2_724, "test": 725},
    "semeval-2017": {"train": 49_411, "test": 12_284},
    "goemotions": {"train": 37_646, "dev": 4_709, "test": 4_725},
    "vader-tweets": 4_200,
    "vader-amazon": 3_708,
    "vader-nyt": 5_190,
    "vader-movie": 10_605,
    "clothing": 22_642,
    "tweet-extraction": 27_480,
    "pros-cons": 45_867,
    "product-reviews": 3_758,
    "dynasent": 8_640,
    "cebab": {"train": 9_848, "dev": 1_673, "test": 1_689},
    **{name: {"train": 1_839, "dev": 324, "test": 870} for name in UMSAB},
}


@pytest.mark.parametrize("name", CATALOGUE)
def test_sizes_and_splits(mirror, name):
    data = load_dataset(name, stars="keep")
    assert (len(data) if data.parts is None else Counter(data.parts.tolist())) == SIZES[name]


def test_commercial_use_follows_the_licence():
    forbidden = {name for name, entry in CATALOGUE.items() if not entry.commercial}
    assert forbidden == {name for name, entry in CATALOGUE.items() if "-NC" in entry.licence}
    assert "coah" in forbidden


def test_every_public_file_has_a_name_to_fetch_it_by():
    assert {file for entry in (CATALOGUE | RESOURCES).values() for file in entry.files} == {*FILES}


def test_pang_lee_has_its_official_folds_and_line_breaks(mirror):
    data = load_dataset("pang-lee")
    assert Counter(data.folds.tolist()) == dict.fromkeys(range(10), 200)
    assert data.texts[0].count("\n") > 5


def test_muchocine_drops_its_middle_rating_and_says_so(mirror):
    data = load_dataset("muchocine")
    assert (len(data), data.classes) == (2_625, ["negative", "positive"])
    assert "3,878" in data.notes[0]
    assert "¿quieres ser mi amigo?" in data.texts[0]
    assert not any("&ldquo;" in text for text in data.texts)


def test_semeval_escapes_are_decoded(mirror):
    data = load_dataset("semeval")
    assert "I’m going" in data.texts[0]
    assert not any(mark in text for text in data.texts for mark in ("\\u002c", "\\u2019", '""'))
    assert set(data.dates.astype(str)) == {"2013-01-01", "2014-01-01", "2015-01-01"}


@pytest.mark.parametrize(("name", "code"), UMSAB.items())
def test_umsab_is_balanced_and_unescaped(mirror, name, code):
    data = load_dataset(name)
    assert data.language == code
    assert Counter(data.labels.tolist()) == {"negative": 1_011, "neutral": 1_011, "positive": 1_011}
    assert not any(mark in text for text in data.texts for mark in ("&amp;", "&lt;", '\\"'))


def test_semeval_2017_lines_up_with_published_predictions(mirror):
    data = load_dataset("semeval-2017")
    digits = (mirror / "tweeteval/roberta_predictions.txt").read_text().split()
    predicted = [data.classes[int(digit)] for digit in digits]
    recall = recall_score(data.labels[data.parts == "test"], predicted, average="macro")
    assert recall == pytest.approx(0.729, abs=0.001)


def test_clothing_has_three_classes_and_titles_before_bodies(mirror):
    data = load_dataset("clothing")
    assert data.classes == ["negative", "neutral", "positive"]
    assert data.texts[2].startswith("Some major design flaws\nI had")
    assert all(text and text == text.strip() for text in data.texts)


def test_product_reviews_can_be_fetched_by_name(mirror, capsys):
    assert command.run(argparse.Namespace(action="fetch", names=["product-reviews"])) == 0
    assert re.findall(r"product_reviews_(\d)\.zip", capsys.readouterr().out) == ["1", "2"]


def test_unlabelled_imdb_is_the_packaged_training_split(mirror):
    assert sorted(load_texts("imdb")) == sorted(imdb_training().texts)


def test_rows_are_checked_however_the_archive_is_packed(mirror, tmp_path, monkeypatch):
    [file] = CATALOGUE["mr"].files
    expected = load_dataset("mr").digest
    monkeypatch.setenv("POLARITY_DATA", str(tmp_path))
    (tmp_path / file).parent.mkdir(parents=True)

    def repack(change):
        with zipfile.ZipFile(mirror / file) as old, zipfile.ZipFile(tmp_path / file, "w") as new:
            new.writestr("extra.txt", "more")
            for name in reversed(old.namelist()):
                new.writestr(name, change(old.read(name)))

    repack(bytes)
    assert load_dataset("mr").digest == expected
    repack(lambda content: content.replace(b"good", b"fine", 1))
    with pytest.raises(PolarityError, match="damaged or altered"):
        load_dataset("mr")
    shutil.copyfile(__file__, tmp_path / file)
    with pytest.raises(PolarityError, match="damaged or altered"):
        load_dataset("mr")


def test_altered_cached_rows_are_not_trusted(tmp_path, monkeypatch):
    monkeypatch.setenv("POLARITY_CACHE", str(tmp_path))
    monkeypatch.setitem(CATALOGUE, "rt", replace(CATALOGUE["rt"], cached=True))
    expected = load_dataset("rt").digest
    [cached] = (tmp_path / "data").iterdir()
    cached.write_text(cached.read_text().replace('"negative"', '"positive"'))
    assert load_dataset("rt").digest == expected


def test_aspect_offsets_point_at_their_terms(mirror):
    sentences = load_absa("test")
    assert (len(load_absa("train")), len(sentences)) == (3_041, 800)
    assert sentences[0].categories == (("food", "positive"),)
    assert all(s.text[term.start : term.end] == term.term for s in sentences for term in s.terms)


@pytest.mark.parametrize("xml", ["<a", "<a/>", "<a><sentence><aspectTerm/></sentence></a>"])
def test_bad_aspect_xml_is_refused(save, xml):
    with pytest.raises(PolarityError, match="cannot read"):
        read_absa(save(xml, "a.xml"))


def test_the_data_command(capsys):
    command.configure(parser := argparse.ArgumentParser())
    assert command.run(parser.parse_args(["list"])) == 0
    assert "Maas et al. 2011" in capsys.readouterr().out
    assert command.run(parser.parse_args(["fetch", "rt"])) == 0
    assert capsys.readouterr().out == "rt: installed with the package\n"
    with pytest.raises(PolarityError, match="Did you mean 'coah'"):
        command.run(parser.parse_args(["fetch", "coha"]))


def test_reading_options_reach_the_loader(save):
    command.add_reading_options(parser := argparse.ArgumentParser())
    options = command.reading_options(parser.parse_args(["--stars", "2", "--text-column", "b"]))
    assert load_dataset(save("a,b,stars\nw,x,3\ny,z,5\n"), **options).texts == ["z"]
