import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polarity
from polarity.text.corpus import Corpus
from polarity.text.ignoring import without
from polarity.utils.mending import mended

FIXTURES = Path(__file__).parents[1] / "fixtures"
COMPLAINTS = ["It wasn’t good", "😡", "😠", "The crew didn’t help 😞"]


def garbled(text, encoding="cp1252"):
    """As Windows shows it, which keeps the bytes that it has no character for."""
    return "".join(bytes([byte]).decode(encoding, "ignore") or chr(byte) for byte in text.encode())


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1"])
@pytest.mark.parametrize(
    "text",
    [*COMPLAINTS, "so so 😅 today", "voilà tout", "“bad”", "Очень плохо", "太差了", "سيء جدا"],
)
def test_garbled_text_has_the_tokens_of_the_sound_text(text, encoding):
    assert polarity.tokenize(garbled(text, encoding)) == polarity.tokenize(text)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (garbled("It wasn’t good", "mac-roman"), "It wasn’t good"),
        (garbled("It wasn’t good", "cp1250"), "It wasn’t good"),
        (garbled("ужасный отель", "cp1251"), "ужасный отель"),
        (garbled(garbled("It wasn’t good")), "It wasn’t good"),
        (garbled("It wasn’t good") + " 😡 at the café", "It wasn’t good 😡 at the café"),
        (garbled("già pronto").replace("\xa0", " "), "già pronto"),
    ],
)
def test_other_kinds_of_garbling(text, meant):
    assert mended([text]) == [meant]


@pytest.mark.parametrize(
    "text",
    [
        "«\xa0Quel été…\xa0» C’est raté\xa0!",
        "„Viel Spaß“, das ist groß…",
        "“IRMÃ” e «MAÇÃ», AMANHÃ É DIA",
        "«Всё хорошо», сказал Пётр»",
        "Він в’їхав у Рівне",
        "PÅ… Så…” Ø5 mm, 2×½",
        "ΓΈΛΙΟ ΞΈΝΟΣ",
        "a pause\x85 and a dash \x96",
    ],
)
def test_sound_text_is_left_alone(text):
    assert mended([text]) == [text]


@given(st.lists(st.text("aÃ©â€™ðŸ˜¡\xa0\x85 é", max_size=12), min_size=1, max_size=4))
def test_a_text_has_the_same_tokens_in_any_company(texts):
    corpus = Corpus.of(texts)
    assert list(corpus) == texts
    assert corpus.tokens(0) == Corpus.of(texts[:1]).tokens(0)


@pytest.mark.parametrize("method", ["general", "afinn"])
def test_garbled_complaints_are_negative(method):
    answers = polarity.predict(method, [garbled(text) for text in COMPLAINTS])
    assert answers["label"].tolist() == ["negative"] * len(COMPLAINTS)


def test_a_new_model_learns_from_garbled_text_and_mends_after_saving(tmp_path):
    texts = [garbled("😡"), "😍"] * 5
    polarity.create("nb").fit(texts, ["negative", "positive"] * 5).save(tmp_path / "model")
    model = polarity.load_model(tmp_path / "model")
    assert model.predict(["😡", garbled("😍")]).tolist() == ["negative", "positive"]


@pytest.mark.parametrize("name", ["afinn", "vader"])
@pytest.mark.parametrize("folder", ["models-format-1", "models-format-3"])
def test_a_model_of_an_earlier_release_does_not_mend(folder, name):
    model = polarity.load_model(FIXTURES / folder / f"{name}.polarity")
    texts = [garbled("It wasn’t good 😠"), "It was good"]
    for given_texts in (texts, Corpus.of(texts)):
        scores = model.decision_function(given_texts)
        assert scores[0] == pytest.approx(scores[1])


def test_ignored_words_are_found_in_garbled_text():
    corpus = without(Corpus.of([garbled("Nestlé’s coffee")]), ["Nestlé"])
    assert corpus.tokens(0) == ["coffee"]


def test_sound_text_does_not_import_ftfy():
    program = (
        "import sys, polarity;"
        r"polarity.tokenize('It wasn\u2019t a caf\xe9 \U0001f621 \u0432\u0441\u0451');"
        "sys.exit('ftfy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
