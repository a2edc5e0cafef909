from collections import Counter
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from polarity import languages
from polarity.model.ngram_features import NgramFeatures
from polarity.text import emphasis
from polarity.text.characters import spelled
from polarity.text.corpus import Corpus
from polarity.text.ngrams import NgramIndex
from polarity.text.overlap import copy_groups, shared_texts
from polarity.text.view import View, sentences

TEXTS = st.lists(
    st.lists(st.sampled_from("bcdef"), max_size=9).map(" ".join), min_size=1, max_size=6
)


def named(index, matrix):
    names = index.names(range(len(index)))
    return [{names[c]: row[c] for c in np.flatnonzero(row)} for row in matrix.toarray()]


@given(TEXTS, st.data())
def test_a_slice_equals_its_texts_encoded_afresh(texts, data):
    rows = data.draw(st.lists(st.integers(0, len(texts) - 1)))
    sliced, fresh = Corpus.of(texts).take(rows), Corpus.of([texts[row] for row in rows])
    assert (sliced.words, sliced.digest, list(sliced)) == (fresh.words, fresh.digest, list(fresh))


@given(TEXTS, TEXTS, st.integers(1, 4))
def test_ngram_counts_match_scikit_learn(training, queries, order):
    training = [*training, "b"]
    oracle = CountVectorizer(ngram_range=(1, order), token_pattern=r"\S+").fit(training)
    index, _ = NgramIndex.build(Corpus.of(training), order)
    names = oracle.get_feature_names_out()
    expected = [
        {names[c]: r[c] for c in np.flatnonzero(r)} for r in oracle.transform(queries).toarray()
    ]
    assert named(index, index.counts(Corpus.of(queries))) == expected


@given(TEXTS, st.booleans(), st.data())
def test_a_restricted_index_gives_the_chosen_columns(texts, unordered, data):
    corpus = Corpus.of([*texts, "b"])
    index, codes = NgramIndex.build(corpus, 3, unordered)
    nodes = np.array(data.draw(st.lists(st.integers(0, len(index) - 1), unique=True)), int)
    small = index.restrict(nodes)
    assert small.names(range(len(nodes))) == index.names(nodes)
    assert np.array_equal(
        small.counts(corpus).toarray(), index.counts(corpus, codes).toarray()[:, nodes]
    )


@given(TEXTS)
def test_unordered_ngrams_ignore_word_order(texts):
    corpus = Corpus.of([*texts, "b"])
    index, _ = NgramIndex.build(corpus, 3, unordered=True)
    for text, row in zip(corpus, named(index, index.counts(corpus)), strict=True):
        words = text.split()
        runs = [words[at : at + n] for n in (1, 2, 3) for at in range(len(words) - n + 1)]
        found = {tuple(sorted(name.split())): count for name, count in row.items()}
        assert found == Counter(tuple(sorted(run)) for run in runs)


@pytest.mark.parametrize(
    ("view", "text", "expected"),
    [
        (
            View(languages.english(), rewrite=True),
            "It isn't a film & we've no fun",
            "be not movie and have not fun",
        ),
        (
            View(languages.english(), rewrite=True),
            "I can't say they're won't",
            "can not say be will not",
        ),
        (
            View(languages.english(), content_only=True),
            "The plot, sadly, is not good :(",
            "plot sadly not good :(",
        ),
        (
            View(languages.english(), adjectives_only=True, negation=True),
            "a long film, not good",
            "long NOT_good",
        ),
        (
            View(languages.get("ru"), join_particles=True),
            "Мне не нравится, не.",
            "мне не_нравится , не .",
        ),
    ],
)
def test_views(view, text, expected):
    assert view(Corpus.of([text])).tokens(0) == expected.split()


def test_particles_do_not_join_across_texts():
    joined = View(languages.get("ru"), join_particles=True)(Corpus.of(["да не", "хорошо"]))
    assert [joined.tokens(0), joined.tokens(1)] == [["да", "не"], ["хорошо"]]


def test_sentences_and_contrast():
    corpus = Corpus.of(["Slow but sweet. Go!", "", "fine"])
    parts, rows = sentences(corpus)
    assert (parts.lengths.tolist(), rows.tolist()) == ([4, 2, 1], [0, 0, 2])
    assert emphasis.contrast(corpus, languages.english()).tolist() == [-1, 1, 1, 1, 0, 0, 0]
    assert emphasis.lateness(corpus)[[2, 5, 6]].tolist() == [0.5, 1, 1]


def test_spelled_words():
    assert spelled(["ab", "я"]).tokens(1) == [" ", "я", " "]


def test_copies_ignore_case_spacing_and_links():
    texts = [
        "Nice  one http://a.b/1",
        "nice :(",
        "nice one http://a.b/2",
        "nice :)",
        "one nice",
        "nice\none www.c.d",
    ]
    assert copy_groups(Corpus.of(texts)).tolist() == [0, 1, 0, 3, 4, 0]


def test_a_sentence_is_found_inside_the_review_that_it_came_from():
    sentence = (
        "it does n't rise above its source , yet the two leads make every slow scene worth a look"
    )
    review = (
        "I saw it twice. It doesn't rise above its source, "
        "yet the two leads make every slow scene worth a look! " + "More words here. " * 30
    )
    ours = Corpus.of([sentence, "so dull", "one of the best films that I have seen this year"])
    theirs = Corpus.of(
        [
            "Truly one of the best films that I have seen this year, by far and away.",
            review,
            "So dull!",
        ]
    )
    assert [marks.tolist() for marks in shared_texts(ours, theirs)] == [
        [True, True, False],
        [False, True, True],
    ]


@given(st.lists(st.text("ab \n\0éx", max_size=40), max_size=12), st.integers(1, 30))
def test_the_size_of_a_block_changes_nothing(texts, size):
    whole = Corpus.of(texts)
    with mock.patch("polarity.text.encoding._BLOCK", size):
        assert Corpus.of(texts).digest == whole.digest


@pytest.mark.parametrize("rows", [1, 2, 300])
def test_features_do_not_depend_on_how_threads_share_the_rows(rows, rt_sample, monkeypatch):
    texts = ["", *rt_sample.texts[:rows]]

    def matrices():
        features = NgramFeatures(View(languages.english()), "tfidf")
        fitted = features.fit_transform(Corpus.of(texts), 3)
        return fitted, features.transform(Corpus.of(texts[::-1]))

    alone = matrices()
    monkeypatch.setattr("polarity.utils.threads._WORTH_SHARING", 1)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    for one, shared in zip(alone, matrices(), strict=True):
        assert one.nnz and np.array_equal(one.toarray(), shared.toarray())
