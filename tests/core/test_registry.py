import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import polarity
from polarity.core import registry
from polarity.core.specs import parse_specs
from polarity.testing import check_method


def test_the_fixed_names_are_there():
    names = (
        "majority nb nb-binary turney afinn wordnet vader ngram-lm winnow pa stack embedding-lr "
        "wmd-knn tfidf-knn maxent svm nbsvm hybrid"
    )
    assert set(names.split()) <= set(polarity.available())


def test_an_outside_estimator_registers_as_it_is():
    polarity.register("theirs", make_pipeline(CountVectorizer(), MultinomialNB()))
    model = polarity.create("theirs", multinomialnb__alpha=0.5)
    assert model[-1].alpha == 0.5
    assert polarity.create("theirs")[-1].alpha == 1
    check_method(model)


def test_a_name_is_never_overwritten():
    with pytest.raises(polarity.PolarityError, match="already"):
        polarity.register("nb", MultinomialNB)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("nbsvn", {}, "Did you mean 'nbsvm'"),
        ("nb", {"alpah": 1}, "Did you mean 'alpha'"),
        ("nb", {"alpha": -1}, "alpha must be a number above 0"),
        ("nb", {"weighting": "tf"}, "counts or binary or log or tfidf"),
        ("wmd-knn", {"k": 2.5}, "k must be a whole number"),
        ("wmd-knn", {"max_words": "many"}, "or auto or none"),
    ],
)
def test_mistakes_are_named(name, settings, message):
    with pytest.raises(polarity.PolarityError, match=message):
        polarity.create(name, **settings)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["nb,stack"], ["nb", "stack"]),
        (
            ["nb, wmd-knn:k=5, max_words=none,svm", "pa"],
            ["nb", "wmd-knn:k=5,max_words=none", "svm", "pa"],
        ),
        (
            ["wmd-knn:k=5|15,remove_shared=true"],
            ["wmd-knn:k=5,remove_shared=true", "wmd-knn:k=15,remove_shared=true"],
        ),
        ([r"afinn:lexicon=C:\words.tsv,nb:alpha=2"], [r"afinn:lexicon=C:\words.tsv", "nb:alpha=2"]),
    ],
)
def test_specs(typed, expected):
    assert [str(variant) for spec in parse_specs(typed) for variant in spec.variants()] == expected


def test_spec_values_get_their_types():
    model = parse_specs(["wmd-knn:k=5,max_words=None,remove_shared=TRUE,weighting=tfidf"])[
        0
    ].create()
    assert (model.k, model.max_words, model.remove_shared, model.weighting) == (
        5,
        None,
        True,
        "tfidf",
    )


PARTS = [*":,=| ", "nb", "wmd-knn", "k", "alpha", "1", "-0.5", "1e999", "none", "9" * 30, "\0", "٣"]


@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_any_spec_gives_a_model_or_a_clear_error(text):
    try:
        models = [variant.create() for spec in parse_specs([text]) for variant in spec.variants()]
    except polarity.PolarityError as error:
        assert str(error)
    else:
        assert all(hasattr(model, "fit") for model in models)


@pytest.mark.parametrize("spec", ["encoder-lr", "transformer", "hybrid:encoder=auto"])
def test_without_the_extra_a_neural_row_is_skipped_and_says_how_to_get_it(
    spec, reviews, monkeypatch
):
    monkeypatch.setattr(registry, "find_spec", lambda module: None)
    rows = polarity.compare(["nb", spec], reviews, folds=2).results
    assert (rows[1]["status"], "[neural]" in rows[1]["reason"]) == ("skipped", True)
    assert not {"encoder-lr", "transformer"} & set(polarity.available())
