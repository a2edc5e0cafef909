from datetime import date

import polarity
from polarity import languages
from polarity.data.corpora.packaged import imdb_training
from polarity.model.scorer import Guard
from polarity.resources.background import film_reviews, subjectivity_sentences, unlabelled_text
from polarity.text.corpus import Corpus


def test_background_reviews_never_overlap_the_data(rt):
    borrowed = imdb_training().texts[:3]
    mixed = Corpus.of(rt.texts[:500] + borrowed)
    kept = film_reviews(mixed, languages.english(), None)
    assert len(kept.corpus) == 24_997
    assert not set(borrowed) & set(kept.corpus)
    assert film_reviews(Corpus.of(borrowed), languages.english(), None) is None
    assert film_reviews(mixed, languages.get("es"), None) is None
    assert (
        film_reviews(
            mixed, languages.english(), Guard(mixed, mixed, ((date(2009, 1, 1), date(2010, 1, 1)),))
        )
        is None
    )


def test_sentences_cut_from_imdb_rule_it_out():
    sentences = [text.split(". ")[1] for text in imdb_training().texts[:50] if ". " in text]
    assert film_reviews(Corpus.of(sentences), languages.english(), None) is None


def test_the_subjectivity_corpus_is_screened_against_itself(mirror, rt):
    quotes = polarity.load_dataset("subjectivity").texts[:40]
    kept = subjectivity_sentences(Corpus.of(rt.texts + quotes), None)
    assert not set(quotes) & set(kept.corpus)


def test_test_rows_are_taken_out_of_named_unlabelled_text(reviews, reviews_csv):
    corpus = Corpus.of(reviews.texts)
    train, test = corpus.take(range(250)), corpus.take(range(250, 300))
    kept = unlabelled_text(str(reviews_csv), train, languages.english(), Guard(corpus, test))
    assert len(kept.corpus) > 50
    assert not set(kept.corpus) & set(test)


def test_unlabelled_rows_dated_in_a_test_period_are_left_out(tmp_path):
    rows = ["text,date", "an early review,2013-03-01", "a late review,2015-12-31", "undated words,"]
    (tmp_path / "more.csv").write_text("\n".join(rows))
    corpus = Corpus.of(["something else"])
    periods = tuple((date(year, 1, 1), date(year + 1, 1, 1)) for year in (2013, 2015))
    kept = unlabelled_text(
        str(tmp_path / "more.csv"), corpus, languages.english(), Guard(corpus, corpus, periods)
    )
    assert list(kept.corpus) == ["an early review", "undated words"]
