import gzip
import json
import os
import pickle
import sys
import zipfile

import numpy as np
import pytest

from polarity import PolarityError
from polarity.embeddings import word2vec as training
from polarity.embeddings.vectors import WordVectors
from polarity.text.corpus import Corpus

WORDS = ["good", "Paris", "café", "Good"]
MATRIX = np.array([[1, 0.5, -2], [0, 1, 0], [3, 3, 1e-3], [9, 9, 9]], np.float32)


@pytest.fixture
def written(fixtures):
    """Files that gensim 4.4 wrote."""
    return fixtures / "other-programs" / "gensim-4"


def check_vectors(path):
    vectors = WordVectors.of(path)
    assert vectors.words == ["good", "paris", "café"]
    assert np.allclose(vectors.matrix, MATRIX[:3])


@pytest.mark.parametrize(
    "name", ["a.vec", "a.bin", "a.bin.gz", "glove.txt", "a.kv", "apart.kv", "apart.kv.gz"]
)
def test_every_format_gives_the_same_vectors(written, name):
    check_vectors(written / name)


def test_glove_saved_on_windows(tmp_path):
    lines = [" ".join([word, *map(str, row)]) for word, row in zip(WORDS, MATRIX, strict=True)]
    (tmp_path / "glove.txt").write_bytes("\r\n".join([*lines, "", ""]).encode("utf-8-sig"))
    check_vectors(tmp_path / "glove.txt")


def test_the_binary_form_of_the_original_tool_whole_and_cut(tmp_path):
    rows = zip(WORDS, MATRIX, strict=True)
    content = b"4 3\n" + b"".join(b"%b %b\n" % (word.encode(), row.tobytes()) for word, row in rows)
    (tmp_path / "whole.bin").write_bytes(content)
    check_vectors(tmp_path / "whole.bin")

    (tmp_path / "cut.bin").write_bytes(content[:-5])
    with pytest.raises(PolarityError, match="ends after 3 of its 4 words"):
        WordVectors.of(tmp_path / "cut.bin")


@pytest.mark.parametrize("ending", [".model", "-apart.model"])
@pytest.mark.parametrize("kind", ["word2vec", "fasttext"])
def test_whole_gensim_models(written, kind, ending):
    if kind == "fasttext":
        pytest.importorskip("gensim", reason="needs the extra gensim")
    expected = json.loads((written / "expected.json").read_text())[kind]
    vectors = WordVectors.of(written / f"{kind}{ending}")
    assert vectors.words == list(expected)
    assert np.allclose(vectors.matrix, list(expected.values()))


def test_without_gensim_a_fasttext_model_names_the_way_out(written, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models.fasttext", None)
    with pytest.raises(PolarityError, match="save_word2vec_format"):
        WordVectors.of((written / "fasttext.model").copy_into(tmp_path))


def test_a_pickle_cannot_run_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    (tmp_path / "a.kv").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(PolarityError, match="holds no word vectors"):
        WordVectors.of(tmp_path / "a.kv")
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"text,label\ngood,1\n",
        b"good 1 2\nbad 1\n",
        b"5 2\ngood 1 2\n",
        b"good nan 1\n",
        gzip.compress(b"x", mtime=0),  # The bytes are the test's id, which all workers must share.
    ],
)
def test_damaged_files_are_refused(tmp_path, content):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(PolarityError, match=r"a\.txt"):
        WordVectors.of(tmp_path / "a.txt")


def test_training_repeats_and_is_cached_by_corpus_and_settings(reviews, tmp_path, monkeypatch):
    monkeypatch.setenv("POLARITY_CACHE", str(tmp_path))
    corpus, settings = Corpus.of(reviews.texts), training.Settings(dimensions=7, epochs=2)
    first = training.word2vec(corpus, settings).matrix
    [stored] = tmp_path.glob("vectors/*.zip")
    stored.write_bytes(stored.read_bytes()[:-40])
    assert np.array_equal(training.word2vec(corpus, settings).matrix, first)

    monkeypatch.setattr(training, "_train", lambda *_: pytest.fail("trained again"))
    assert np.array_equal(training.word2vec(corpus, settings).matrix, first)
    for other in [(corpus.take(range(9)), settings), (corpus, training.Settings(dimensions=8))]:
        with pytest.raises(pytest.fail.Exception):
            training.word2vec(*other)


def test_words_past_gensims_length_limit_are_trained():
    text = " ".join(f"w{n % 5000}x" for n in range(30_000)) + " late word" * 30
    vectors = training.word2vec(Corpus.of([text]), training.Settings(dimensions=8, epochs=5))
    # An untrained vector keeps its starting values, each under 1 / dimensions.
    assert np.abs(vectors.matrix[vectors.rows["late"]]).max() > 1 / 8


def test_zipped_vectors_with_a_no_break_space_as_a_word(tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("v.vec", "2 2\n\u00a0 1 2 \ngood 3 4 \n")
    vectors = WordVectors.of(tmp_path / "v.zip")
    assert (vectors.words, vectors.matrix.tolist()) == (["\u00a0", "good"], [[1, 2], [3, 4]])


def test_a_file_of_gensim_3(fixtures):
    vectors = WordVectors.of(fixtures / "other-programs" / "gensim-3.kv")
    assert (vectors.words, vectors.matrix.shape) == (["good", "film", "bad", "plot"], (4, 4))
