import numpy as np
import pytest

import polarity
from polarity import Corpus, languages
from polarity.text import detection


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The hotel was fine and we would stay again", "en"),
        ("great", "en"),
        ("café naïve résumé is what it was and that is all", "en"),
        ("El hotel es muy bonito y la comida del restaurante no está mal", "es"),
        ("Отель очень хороший и мы довольны", "ru"),
        ("Le film est très bien et je ne regrette pas de l'avoir vu", "fr"),
        ("Der Film ist nicht gut und ich bin sehr enttäuscht", "de"),
        ("O filme é muito bom e não me arrependo de ter visto", "pt"),
        ("Це дуже гарний готель і ми задоволені", "uk"),
        ("这部电影 很好看", "zh"),
        ("Jedzenie było smaczne, a obsługa bardzo miła i szybka", "pl"),
        ("zzqx plim w1x2 zorp", "en"),
    ],
)
def test_language_detection(text, language):
    assert detection.detect(Corpus.of([text])).code == language


def test_short_and_unclear_texts_stay_with_the_language_of_the_file():
    texts = [
        "We liked the room and the staff were kind",
        "Das Frühstück war lecker und das Zimmer sehr sauber",
        "excellent service",
        "pizza margherita",
        "gracias",
        "12345 :)",
        "Очень плохо",
        "Wir kommen gerne wieder, es war wunderschön",
    ]
    found = detection.foreign_rows(Corpus.of(texts), languages.english())
    assert {language.name: rows.tolist() for language, rows in found.items()} == {
        "German": [1, 7],
        "Russian": [6],
    }


def test_german_tweets_among_english_ones(mirror):
    english, german = (polarity.load_dataset(name) for name in ("semeval", "umsab-german"))
    english, german = (data.take(data.parts == "train").texts for data in (english, german))
    found = detection.foreign_rows(Corpus.of(english + german), languages.english())
    assert np.sum(np.concatenate(list(found.values())) < len(english)) < 0.01 * len(english)
    assert np.sum(found[languages.get("de")] >= len(english)) > 0.8 * len(german)


def test_the_words_of_a_small_file_vouch_for_a_row_as_those_of_a_large_one_do():
    footer = "All rights reserved by the publisher of this guide"
    texts = [f"这家酒店的房间很干净，服务也很好，下次还会再来住第{n}次。{footer}" for n in range(5)]
    texts += [footer, "Das Zimmer war leider sehr schmutzig und laut"]
    for corpus in (Corpus.unread(texts), Corpus.of(texts * 50).encoded()):
        found = detection.foreign_rows(corpus, languages.get("zh"))
        assert {language.code for language in found} == {"de"}
