"""Networks of other kinds than the defaults, built tiny. They run under `tox -e neural`."""

from string import ascii_lowercase

import numpy as np
import pytest

import polarity
from polarity.embeddings import networks, windows
from polarity.errors import PolarityError

REASON = "needs the extra neural: tox -e neural"
library = pytest.importorskip("sentence_transformers", reason=REASON)
tokenizers, torch, transformers = map(pytest.importorskip, ("tokenizers", "torch", "transformers"))

WORDS = ["good", "bad", "room", "food", "query", ":", "😞"]
SHORT = ["good room", "bad food bad", ""]
LONG = "good room " * 150 + "bad food " * 150
SIZES = {
    "hidden_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 16,
    "vocab_size": 80,
    "initializer_range": 0.5,
}


def word_tokenizer():
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS]
    ids = {word: at for at, word in enumerate(vocabulary)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(ids, "[UNK]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    return tokenizer


def bert(folder, **settings):
    """It has 128 positions, and its tokenizer states no limit."""
    tokenizer = word_tokenizer()
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="[PAD]", unk_token="[UNK]"
    ).save_pretrained(folder)
    config = transformers.BertConfig(**SIZES, max_position_embeddings=128, **settings)
    return transformers.BertForSequenceClassification(config)


def bertweet(folder, **settings):
    """Its tokenizer gives no offsets, and two of its 130 positions are not for tokens."""
    letters = [*ascii_lowercase, *(f"{letter}@@" for letter in ascii_lowercase)]
    (folder / "vocab.txt").write_text("".join(f"{letter} 1\n" for letter in letters))
    (folder / "bpe.codes").write_text("")
    tokenizer = transformers.BertweetTokenizer(str(folder / "vocab.txt"), str(folder / "bpe.codes"))
    assert not tokenizer.is_fast
    tokenizer.save_pretrained(folder)
    config = transformers.RobertaConfig(**SIZES, max_position_embeddings=130, **settings)
    return transformers.RobertaForSequenceClassification(config)


def gpt(folder, **settings):
    """It has no padding token and adds no special ones."""
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=word_tokenizer(), unk_token="[UNK]"
    ).save_pretrained(folder)
    sizes = {"n_embd": 16, "n_layer": 1, "n_head": 2, "n_positions": 64, "vocab_size": 80}
    config = transformers.GPT2Config(**sizes, initializer_range=0.5, **settings)
    return transformers.GPT2ForSequenceClassification(config)


@pytest.fixture
def saved(tmp_path):
    def build(kind, labels=("negative", "positive"), **settings):
        (folder := tmp_path / kind.__name__).mkdir()
        torch.manual_seed(0)
        kind(folder, id2label=dict(enumerate(labels)), **settings).save_pretrained(folder)
        return str(folder)

    return build


def pipeline_scores(folder, texts):
    """For each text, the library's probability of each label."""
    answers = transformers.pipeline("text-classification", folder, top_k=None)(texts)
    return [{answer["label"]: answer["score"] for answer in row} for row in answers]


@pytest.mark.parametrize("kind", [bert, bertweet, gpt])
def test_a_classifier_agrees_with_its_pipeline_and_reads_a_long_text_to_the_end(kind, saved):
    folder = saved(kind)
    model = polarity.load_model(f"transformer:model={folder}", classes=2)
    expected = [scores["positive"] for scores in pipeline_scores(folder, SHORT[:2])]
    assert model.predict_proba(SHORT)[:2, 1] == pytest.approx(expected, abs=1e-5)

    first, second = model.decision_function([LONG, LONG[:-40] + " good" * 8])
    assert np.isfinite(first) and abs(first - second) > 1e-6


@pytest.mark.parametrize("kind", [bert, bertweet])
def test_an_encoder_agrees_with_its_library_and_takes_any_length(kind, saved):
    folder = saved(kind)
    expected = library.SentenceTransformer(folder).encode(SHORT, normalize_embeddings=True)
    outputs = networks.Encoder(folder).outputs([*SHORT, LONG, "x" * 900])
    assert outputs[:3] == pytest.approx(expected, abs=1e-5)
    assert np.isfinite(outputs).all()


@pytest.mark.parametrize("kind", [bert, bertweet])
def test_windows_fit_and_lose_nothing(kind, saved):
    tokenizer = transformers.AutoTokenizer.from_pretrained(saved(kind))
    cut = windows.cut(["good", LONG], tokenizer, 40)
    assert all(len(tokenizer(window.text)["input_ids"]) == window.tokens <= 40 for window in cut)
    assert " ".join(window.text for window in cut if window.owner == 1) == LONG.strip()


def test_static_embeddings(tmp_path, reviews):
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding

    theirs = library.SentenceTransformer(
        modules=[StaticEmbedding(word_tokenizer(), embedding_dim=8)]
    )
    theirs.save(str(tmp_path / "static"), create_model_card=False)
    expected = theirs.encode([*SHORT, LONG], normalize_embeddings=True)
    outputs = networks.Encoder(tmp_path / "static").outputs([*SHORT, LONG])
    assert outputs == pytest.approx(expected, abs=1e-5)
    model = polarity.create("encoder-lr", model=tmp_path / "static")
    assert len(model.fit(reviews.texts, reviews.labels).predict(SHORT)) == 3


def test_a_multi_label_head_is_read_by_sigmoids(saved):
    folder = saved(bert, ("anger", "joy", "love"), problem_type="multi_label_classification")
    model = polarity.load_model(
        f"transformer:model={folder},labels=negative+positive+positive", classes=2
    )
    expected = []
    for scores in pipeline_scores(folder, SHORT):
        expected.append((scores["joy"] + scores["love"]) / sum(scores.values()))
    assert model.predict_proba(SHORT)[:, 1] == pytest.approx(expected, abs=1e-5)


def test_a_single_output_is_the_probability_of_its_label(saved):
    folder = saved(bert, ("negative",))
    expected = [scores["negative"] for scores in pipeline_scores(folder, SHORT)]
    model = polarity.load_model(f"transformer:model={folder}", classes=2)
    assert model.predict_proba(SHORT)[:, 0] == pytest.approx(expected, abs=1e-5)


def test_a_regression_head_is_refused(saved):
    folder = saved(bert, ("positive",), problem_type="regression")
    with pytest.raises(PolarityError, match="not a text classifier"):
        polarity.load_model(f"transformer:model={folder}")


@pytest.mark.parametrize("spec", ["encoder-lr:model=", "hybrid:unlabelled=none,encoder="])
def test_a_prefix_reaches_every_window_and_stays_with_a_saved_model(spec, saved, reviews, tmp_path):
    folder, texts = saved(bert), reviews.texts[:2]
    plain = polarity.train(spec + folder, reviews).resources_["encoder"]
    polarity.train(f"{spec}{folder},prefix=query: ", reviews).save(tmp_path / "m")
    encoder = polarity.load_model(tmp_path / "m").resources_["encoder"]

    theirs = library.SentenceTransformer(folder)
    expected = theirs.encode([f"query: {text}" for text in texts], normalize_embeddings=True)
    assert encoder.outputs(texts) == pytest.approx(expected, abs=1e-5)
    assert np.abs(plain.outputs(texts) - expected).max() > 1e-3

    halves = ["good " * 124, "bad " * 124]
    expected = theirs.encode([f"query: {half}" for half in halves], normalize_embeddings=True)
    assert encoder.outputs(["".join(halves)])[0] == pytest.approx(expected.mean(axis=0), abs=1e-5)


def test_an_encoders_short_name_is_completed_as_its_library_does():
    assert networks.Encoder("all-MiniLM-L6-v2").name == "sentence-transformers/all-MiniLM-L6-v2"
    assert networks.Encoder.hub_name("bert-base-uncased") == "bert-base-uncased"


def test_predicting_mends_garbled_text_and_leaves_no_cache(saved, tmp_path, monkeypatch):
    monkeypatch.setenv("POLARITY_CACHE", str(tmp_path / "cache"))
    model = polarity.load_model(f"transformer:model={saved(bert)}", classes=2)
    sound, garbled = model.decision_function(["😞", "😞".encode().decode("cp1252")])
    assert sound == garbled
    assert not (tmp_path / "cache").exists()
