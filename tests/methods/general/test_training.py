import random
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polarity
from polarity.methods.general.model import GENERAL

WORDS = {
    "negative": ["okropny", "fatalny", "brudny"],
    "neutral": ["drewniany", "okrągły", "wtorkowy"],
    "positive": ["świetny", "piękny", "czysty"],
}


def corpus(things, seed, classes=WORDS):
    """Polish has no word list here, so everything must be learnt."""
    chance = random.Random(seed)
    labels = chance.choices(list(classes), k=300)
    texts = [
        f"w dniu {chance.randrange(10**4)} ten {chance.choice(things)} był naprawdę "
        f"{chance.choice(WORDS[label])} i tak było przez {chance.randrange(10**4)} dni"
        for label in labels
    ]
    return polarity.Dataset(things[0], texts, np.array(labels))


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mix = [
        corpus(["pokój", "hotel"], 1),
        corpus(["obiad"], 2),
        corpus(["film"], 3),
        corpus(["rower"], 4),
    ]
    for number, data in enumerate(mix):
        pd.DataFrame({"text": data.texts, "label": data.labels}).to_csv(
            f"{number}.csv", index=False
        )
    return [f"{number}.csv" for number in range(len(mix))]


@pytest.mark.parametrize("count", [1, 3])
def test_a_users_own_mix_in_another_language(files, run, count):
    for name in ("a.model", "b.model"):
        code, _, notes = run("train", *files[:count], "--method", "general", "-o", name)
        assert code == 0, notes
    assert Path("a.model").read_bytes() == Path("b.model").read_bytes()
    model, unseen = polarity.load_model("a.model"), polarity.load_dataset(files[3])
    assert model.language_.code == "pl"
    assert model.score(unseen.texts, unseen.labels) > 0.95
    rows = [polarity.compare("general:model=a.model", files[at]).results[0] for at in (0, 3)]
    assert [row["status"] for row in rows] == ["skipped", "ok"]


def test_a_mix_with_no_neutral_rows_never_answers_neutral(tmp_path):
    model = polarity.create("general").train([corpus(["hotel"], 1, ["negative", "positive"])])
    assert model.classes_.tolist() == ["negative", "positive"]
    model.save(tmp_path / "two.model")
    three = polarity.load_model(f"general:model={tmp_path / 'two.model'}")
    assert "neutral" not in three.predict(corpus(["hotel"], 2).texts)


def test_a_corpus_that_is_mostly_praise_does_not_make_its_topic_praise():
    hotels, films = corpus(["hotel"], 1), corpus(["film"], 2)
    praised = hotels.take(np.flatnonzero((hotels.labels == "positive") | (np.arange(300) < 40)))
    model = polarity.create("general").train([praised, films])
    found = model.explain("ten hotel był świetny").contributions
    assert abs(found["hotel"]) < found["świetny"] / 10


def test_names_get_no_weight():
    texts = [f"w dniu {n} był tu {['Kowalski', 'Nowak'][n % 2]} i jadł obiad" for n in range(100)]
    data = polarity.Dataset("names", texts, np.array(["negative", "positive"] * 50))
    model = polarity.create("general", language="pl").train([data])
    assert np.ptp(model.decision_function(["Kowalski jadł", "nowak jadł"])) == 0


def test_bad_requests_name_the_cause(files, run):
    pd.DataFrame({"text": list("abcd"), "label": ["sport", "news"] * 2}).to_csv("topics.csv")
    assert run("train", files[0], "-o", "nb.model", "--method", "nb")[0] == 0
    for arguments, cause in [
        (["train", "topics.csv", "--method", "general", "-o", "m"], "needs negative and positive"),
        (["train", *files, "--method", "nb", "-o", "m"], "only general takes several"),
        (["predict", "general:model=nb.model", files[0]], "was not made by"),
    ]:
        code, _, notes = run(*arguments)
        assert (code, cause in notes) == (2, True), notes


def test_the_documented_command_rebuilds_the_shipped_model(mirror, run, rt, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[3])
    page = Path("docs", "general.md").read_text(encoding="utf-8")
    [command] = re.findall(r"^polarity (train semeval.*?) -o ", page.replace("\\\n", ""), re.M)
    assert run(*shlex.split(command), "-o", tmp_path / "new.model")[0] == 0
    new, shipped = polarity.load_model(tmp_path / "new.model"), polarity.load_model("general")
    assert new.resources_[GENERAL].origin == shipped.resources_[GENERAL].origin
    assert np.mean(new.predict(rt.texts) == shipped.predict(rt.texts)) > 0.98


@pytest.mark.usefixtures("mirror")
def test_hybrid_borrows_a_users_own_general_model_unless_it_has_seen_the_rows(rt, tmp_path):
    rt = rt.take(np.random.default_rng(0).permutation(len(rt)))
    theirs, ours = rt.take(slice(1500)), rt.take(slice(1500, 1550))
    polarity.create("general").train([theirs]).save(tmp_path / "mine.polarity")
    hybrid = polarity.create("hybrid", borrow=tmp_path / "mine.polarity")
    borrowed = hybrid.gather(polarity.Corpus.of(ours.texts), None)[GENERAL]
    assert list(borrowed.sources) == [theirs.name]
    assert GENERAL not in hybrid.gather(polarity.Corpus.of(theirs.texts[:50]), None)
