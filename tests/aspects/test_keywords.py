import pytest

from polarity import PolarityError
from polarity.aspects.keywords import parse_keywords, read_keywords

ASPECTS = {"food": ["food", "pizza", "ice cream"], "staff": ["staff", "waiter"]}


@pytest.mark.parametrize(
    "text",
    [
        'aspect,keywords\nfood,"pizza\nice cream"\nstaff,waiter',
        'food\t"pizza\r\nice cream"\r\nstaff\twaiter',
        '"food: pizza, ice cream"\nstaff: waiter',
        "food: pizza; ice\xa0cream\nstaff\twaiter",
        "'food','pizza, ice cream'\n'staff','waiter'",
        "#,Aspect,Search terms\n1,food,pizza,ice cream\n2,staff,waiter",
        "sep=;\naspect;word1;word2\nfood;pizza;ice cream\nstaff;waiter;",
        "Our list,,\n\n,owner,keywords,aspect\n0,Al,pizza;ice cream,food\n1,Bo,waiter,staff",
        "# Our list\n\nfood = pizza, ice cream\nstaff = waiter",
        "Aspecto;Palabras clave\nfood;pizza;ice cream\nstaff;waiter",
        "Ключевые слова;Аспект\npizza, ice cream;food\nwaiter;staff",
    ],
)
def test_files_as_people_save_them(save, text):
    assert read_keywords(save(text)) == ASPECTS


@pytest.mark.parametrize("text", ['{"food, drink": ["wine"]}', '"food, drink",wine'])
def test_a_quoted_name_keeps_its_comma(save, text):
    assert read_keywords(save(text)) == {"food, drink": ["food, drink", "wine"]}


def test_a_first_row_with_no_keywords_is_an_aspect(save):
    assert list(read_keywords(save("parking,\nfood,a\nfood,b\n"))) == ["parking", "food"]


def test_aspects_that_look_like_a_header_or_a_title(save):
    lines = ["parking", "contract: name, terms", "hours: 9:30"]
    expected = {
        "parking": ["parking"],
        "contract": ["contract", "name", "terms"],
        "hours": ["hours", "9:30"],
    }
    assert read_keywords(save("\n".join(lines))) == parse_keywords(lines) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hotel survey\n\nfood: pizza\n", "line 1, 'Hotel survey', may be a title or an aspect"),
        ("Our list\nTopic = words\nfood = pizza\n", "line 2 looks like a header"),
        ("aspect,examples\nfood,pizza\n", "line 1 looks like a header"),
        ("Aspects:\nfood: pizza\n", "line 1 looks like a header"),
        ("aspect;words\nfood;pizza\naspect;words\nstaff;waiter", "line 3 looks like a header"),
        ("Exported,2024\nid,owner,topic,keywords\n1,Al,food,pizza", "line 2 looks like a header"),
        ('# mine\naspect,keywords\nfood,"pizza\nstaff,waiter\n', "quote that opens on line 3"),
        ("aspect,keywords\nfood,pizza\n,pasta\n", "'pasta' have no aspect"),
        ("aspect,keywords\n", "names no aspect"),
        ('{"food": 1}', "not a JSON object of keyword lists"),
    ],
)
def test_bad_files_name_the_cause(save, text, cause):
    with pytest.raises(PolarityError, match=cause):
        read_keywords(save(text))
