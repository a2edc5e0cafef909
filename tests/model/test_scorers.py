"""One kernel scores a text: alone or in a batch, compiled or as plain Python, in any thread."""

import json
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import polarity
from polarity import Corpus, languages
from polarity.text.kernels import table
from polarity.text.kernels.trie import longest_matches, trie_of
from polarity.text.rules.reading import Reader
from polarity.utils.compiling import is_interpreting

PIECES = [
    *(
        "not",
        "didn't",
        "no",
        "only",
        "but",
        "very",
        "was",
        "good",
        "GOOD",
        "Great",
        "awful",
        "like",
    ),
    *("Hope", "helped", "and", "her", "Joy's", "Jean-Luc", "#neveragain", "non-toxic", "sooooo"),
    *(".", ",", "!!!", '"', ")", ":-)", "<3", "@ann", "http://a.b/c", "4.5", "&amp;", "<br>", "'s"),
    *("\n", "\t", "\x01", "\0", "\x85", "\xa0", "é", "😡", "好", "\ud83d", "wasnâ€™t", "—", "`"),
    *("\u200d", "\u200b", "\U0001f3fd"),
    *[" "] * 20,
]
texts_of_pieces = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
LINEAR = {"nb": {}, "svm": {"forms": "stems"}, "maxent": {"adjectives_only": True}}


@pytest.fixture(scope="module", params=["general", "afinn", "wordnet", "vader", *LINEAR])
def model(request, rt_sample):
    if request.param in LINEAR:
        model = polarity.create(request.param, **LINEAR[request.param])
        return model.fit(rt_sample.texts, rt_sample.labels)
    return polarity.load_model(request.param)


@given(st.lists(texts_of_pieces, min_size=1, max_size=4))
def test_a_text_scores_the_same_alone_in_a_corpus_and_as_plain_python(model, texts):
    in_a_corpus = model.decision_function(Corpus.of(texts).encoded())
    alone = [model.decision_function([text])[0] for text in texts]
    assert np.array_equal(alone, in_a_corpus)

    token = is_interpreting.set(True)
    try:
        assert np.array_equal(model.decision_function(texts), in_a_corpus)
    finally:
        is_interpreting.reset(token)


def test_threads_agree_with_a_large_batch_while_the_table_overflows(model, rt, monkeypatch):
    monkeypatch.setattr(table, "_MOST_ENTRIES", 50)
    batch = model.decision_function(rt.texts)
    with ThreadPoolExecutor(4) as pool:
        alone = pool.map(lambda text: model.decision_function([text])[0], rt.texts[::5])
        assert np.array_equal(list(alone), batch[::5])


@given(st.lists(texts_of_pieces, max_size=4), st.sampled_from([1, 2, 3]))
@example(["The sign said 中", "\u200dbad food"], 3)
def test_chunks_by_themselves_give_the_tokens_of_a_corpus(texts, edition):
    corpus = Corpus.of(texts, edition).encoded()
    for row, text in enumerate(texts):
        assert table.tokens_of(text, edition) == corpus.tokens(row)


@pytest.mark.parametrize("code", ["en", "es", "ru", "de"])
def test_no_word_that_a_rule_names_passes_for_an_ordinary_one(code):
    language = languages.get(code)
    reader = Reader(language, True, lambda word: (7, 8))
    words = " ".join(word for listed in language.lists.values() for word in listed)
    for word in filter(str.isalpha, [*words.replace("|", " ").split(), "walked", "table"]):
        assert reader._rows(word) == reader._row(word, 0, False)


def test_the_table_of_chunks_is_bounded(monkeypatch):
    monkeypatch.setattr(table, "_MOST_ENTRIES", 100)
    chunks = table.BoundedTable(str.encode)
    for key in [*map(str, range(1000)), "x" * 1000]:
        assert chunks[key] == key.encode() and len(chunks) <= 100
    assert "999" in chunks and "x" * 1000 not in chunks


@given(
    st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=3).map(tuple), unique=True),
    st.lists(st.integers(-1, 3), max_size=20),
)
def test_longest_matches_against_a_plain_search(phrases, text):
    nodes = {(word,): word for word in range(4)}
    keys = []
    for phrase in phrases:
        for end in range(2, len(phrase) + 1):
            if phrase[:end] not in nodes:
                keys.append(nodes[phrase[: end - 1]] << 32 | phrase[end - 1])
                nodes[phrase[:end]] = len(nodes)
    columns = np.array([phrases.index(p) if p in phrases else -1 for p in nodes])

    expected, start = [], 0
    while start < len(text):
        fitting = [p for p in phrases if tuple(text[start : start + len(p)]) == p]
        longest = max(fitting, key=len, default=())
        if longest:
            expected.append([start, start + len(longest), phrases.index(longest)])
        start += len(longest) or 1

    trie = trie_of(4, np.array(keys, np.int64), columns)
    spans = longest_matches(np.array(text, np.int32), np.array([0, len(text)]), trie)
    assert spans.tolist() == expected


@pytest.mark.parametrize("weighting", ["counts", "binary", "log", "tfidf"])
def test_prediction_sees_the_features_that_training_saw(rt_sample, weighting):
    model = polarity.create("svm", weighting=weighting, min_texts=2, language="en")
    model.language_ = languages.english()
    trained = model.fit_features(Corpus.of(rt_sample.texts))
    assert (trained != model.features_.transform(Corpus.of(rt_sample.texts))).nnz == 0


def test_a_model_that_goes_on_learning_forgets_its_chunks():
    model = polarity.create("nb").partial_fit(["good", "bad"], ["pos", "neg"])
    assert not model.coverage(["zesty"])[0]
    model.partial_fit(["zesty zesty", "bland"], ["pos", "neg"])
    assert model.predict(["zesty", "bland"]).tolist() == ["pos", "neg"]


def test_vader_mends_garbled_text():
    scores = polarity.load_model("vader").decision_function(["ðŸ˜ž", "😞", "a chair"])
    assert scores[0].tolist() == scores[1].tolist() != scores[2].tolist()


def in_a_new_process(code, *arguments, **variables):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=os.environ | variables))


@pytest.mark.parametrize("name", ["general", "afinn", "vader", "svm", "maxent"])
def test_a_small_file_is_labelled_without_the_slow_libraries(reviews, save, tmp_path, name):
    texts = [*reviews.texts[:18], "Lovely crew, awful wifi", "#neveragain"]
    if name in LINEAR:
        polarity.create(name).fit(reviews.texts, reviews.labels).save(name := tmp_path / "model")
    code = (
        "import json, sys; from polarity.cli import main; main(['predict', *sys.argv[1:]]);"
        "print(json.dumps([m for m in ('sklearn', 'numba', 'py3langid') if m in sys.modules]))"
    )
    output = tmp_path / "out.json"
    assert in_a_new_process(code, name, save("\n".join(texts), "a.txt"), "-o", output) == []

    expected = polarity.predict(polarity.load_model(name), texts)
    assert [row["score"] for row in json.loads(output.read_text())] == expected.score.tolist()


def test_the_identifier_unpacks_nothing_to_disk():
    code = (
        "import json, tempfile, polarity; tempfile.TemporaryFile = None;"
        "texts = ['The staff were kind to us', 'La habitación estaba sucia y el personal ausente'];"
        "labels = polarity.predict('general', texts[:1] * 2 + texts).label;"
        "print(json.dumps(labels.isna().tolist()))"
    )
    assert Counter(in_a_new_process(code)) == {False: 3, True: 1}


def test_scores_do_not_depend_on_the_files_of_textblob(tmp_path):
    (tmp_path / "textblob" / "en").mkdir(parents=True)
    (tmp_path / "textblob" / "__init__.py").touch()
    (tmp_path / "textblob" / "en" / "en-spelling.txt").write_text("god 5\n")
    texts = ["goooood food", "#neveragain"]
    code = f"import polarity; print(polarity.predict('general', {texts}).score.tolist())"
    path = os.pathsep.join([str(tmp_path), *sys.path])
    assert (
        in_a_new_process(code, PYTHONPATH=path) == polarity.predict("general", texts).score.tolist()
    )


def test_the_first_answer_in_python_compiles_nothing():
    code = (
        "import sys, polarity\n"
        "print(*polarity.load_model('general').predict(['A lovely stay']), 'numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "positive False\n"
