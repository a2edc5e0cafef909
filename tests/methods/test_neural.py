"""With the real models. `tox -e neural` installs what they need."""

import json
import shutil
import zipfile

import numpy as np
import pytest

import polarity
from polarity.embeddings import networks
from polarity.errors import PolarityError

sentence_transformers = pytest.importorskip(
    "sentence_transformers", reason="needs the extra neural: tox -e neural"
)
MINI = "sentence-transformers/all-MiniLM-L6-v2"
DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TEXTS = ["A warm and wonderful film", "Dull, and far too long", "It opens on Friday"]


@pytest.fixture(scope="module")
def mini():
    return sentence_transformers.SentenceTransformer(MINI)


@pytest.fixture(scope="module")
def few(rt_sample):
    return rt_sample.take(slice(300))


@pytest.fixture
def computed(monkeypatch):
    """The texts that go through a network in this process."""
    texts, original = [], networks.Network._computed

    def spy(network, batch):
        texts.extend(batch)
        return original(network, batch)

    monkeypatch.setattr(networks.Network, "_computed", spy)
    return texts


def test_embeddings_are_the_librarys(mini):
    texts = [*TEXTS, ""]
    assert networks.Encoder(MINI).outputs(texts) == pytest.approx(mini.encode(texts), abs=1e-5)


def test_the_end_of_a_long_text_counts(mini):
    start = "We drove along the coast road all morning. " * 60
    ends = ["The hotel was filthy. " * 60, "My laptop has a fast processor. " * 60]
    texts = [start + end for end in ends]
    assert np.allclose(*mini.encode(texts), atol=1e-5)
    first, second = networks.Encoder(MINI).outputs(texts)
    assert first @ mini.encode(ends[0]) > second @ mini.encode(ends[0]) + 0.2


def test_each_text_is_embedded_once_and_its_cost_is_counted(few, computed, tmp_path, monkeypatch):
    monkeypatch.setenv("POLARITY_CACHE", str(tmp_path))
    first, again = (polarity.compare(["encoder-lr:C=0.01|0.1"], few).results for _ in range(2))
    assert sorted(computed) == sorted(set(few.texts))
    assert [row["accuracy"] for row in first] == [row["accuracy"] for row in again]
    assert first[0]["accuracy"] > 0.62
    spent = networks.Encoder(MINI)
    spent.prepare(few.texts)
    assert again[0]["documents_per_second"] <= len(few) / spent.seconds_for(few.texts)


@pytest.mark.parametrize("name, settings", [("encoder-lr", {}), ("hybrid", {"encoder": "auto"})])
def test_a_saved_model_names_its_encoder_and_holds_no_embeddings(
    name, settings, few, offline, tmp_path
):
    model = offline(name, **settings).fit(few.texts, few.labels)
    model.save(tmp_path / "m.polarity")
    manifest = zipfile.ZipFile(tmp_path / "m.polarity").read("model.json").decode()
    assert MINI in manifest and model.resources_["encoder"].revision in manifest
    assert few.texts[0] not in manifest
    loaded = polarity.load_model(tmp_path / "m.polarity")
    assert loaded.decision_function(TEXTS) == pytest.approx(
        model.decision_function(TEXTS), abs=1e-4
    )


def test_hybrids_explanation_still_adds_up(few, offline):
    model = offline("hybrid", encoder="auto").fit(few.texts, few.labels)
    names, parts = model.evidence(text := polarity.Corpus.of(TEXTS[:1]))
    assert "(encoder)" in names
    assert parts.sum(axis=0) == pytest.approx(model.class_scores(text)[0], abs=1e-4)


def test_another_language_gets_the_multilingual_encoder():
    texts = ["Das Zimmer war leider sehr schmutzig", "Das Essen war wirklich ausgezeichnet"] * 3
    model = polarity.create("encoder-lr").fit(texts, ["negative", "positive"] * 3)
    assert model.predict(["Das Bad war leider dreckig"]) == ["negative"]
    assert "multilingual" in model.resources_["encoder"].name


def test_a_changed_folder_is_refused_and_its_code_is_never_run(mini, few, tmp_path):
    mini.save(str(folder := tmp_path / "encoder"))
    model = polarity.create("encoder-lr", model=folder).fit(few.texts[:40], few.labels[:40])
    modules = json.loads((folder / "modules.json").read_text())
    modules[-1]["type"] = "mine.Step"
    (folder / "modules.json").write_text(json.dumps(modules))
    (folder / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    networks._loaded.cache_clear()
    with pytest.raises(PolarityError, match="no longer holds"):
        model.predict(TEXTS)
    with pytest.raises(PolarityError, match="cannot load the encoder"):
        polarity.create("encoder-lr", model=folder).fit(few.texts[:40], few.labels[:40])
    assert not (tmp_path / "ran").exists()
    shutil.rmtree(folder)


def test_the_transformers_probabilities_are_its_pipelines():
    from transformers import pipeline

    theirs = pipeline("text-classification", DISTILBERT, top_k=None)(TEXTS)
    positive = [next(e["score"] for e in each if e["label"] == "POSITIVE") for each in theirs]
    model = polarity.load_model("transformer", classes=2)
    assert model.predict_proba(TEXTS)[:, 1] == pytest.approx(positive, abs=1e-4)


def test_its_labels_are_matched_by_polarity():
    stars = polarity.create("transformer").fit(TEXTS, [5, 1, 3])
    assert (stars.predict(TEXTS[:2]).tolist(), stars.remarks()) == ([5, 1], ["never answers 3"])
    swapped = polarity.load_model("transformer:labels=positive+negative")
    assert swapped.predict(TEXTS[:1]) == ["negative"]
    with pytest.raises(PolarityError, match="NEGATIVE, POSITIVE"):
        polarity.load_model("transformer:labels=cats+dogs")
    with pytest.raises(PolarityError, match="not a text classifier"):
        polarity.load_model(f"transformer:model={MINI}")


def test_a_model_that_was_trained_on_the_corpus_is_flagged(few, reviews):
    [seen], [unseen] = (
        polarity.compare("transformer", data.take(slice(40)), folds=2).results
        for data in (few, reviews)
    )
    assert (seen["remarks"], unseen["remarks"]) == (["its model was trained on this corpus"], [])
    assert seen["outside_labels"]


@pytest.mark.parametrize("name", ["encoder-lr", "transformer"])
def test_they_conform(name):
    polarity.testing.check_method(name)
