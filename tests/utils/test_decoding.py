import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarity import load_dataset
from polarity.errors import PolarityError
from polarity.utils.decoding import decode, read_text

WESTERN = [
    "text,label\nThe café wasn’t “cheap” – £5 for a crêpe,0\nIt’s a naïve but lovely film,1\n",
    "texto;nota\n¡Qué película tan buena!;5\nEl guión es muy flojo y la niña está mal;1\n",
]
RUSSIAN = ["да", "плохо", "text,label\nхороший фильм,1\nплохо,0\n"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, encoding) for text in WESTERN for encoding in [*UNICODE, "cp1252"]]
    + [(text, encoding) for text in RUSSIAN for encoding in [*UNICODE, "cp1251"]],
)
def test_every_encoding_gives_the_same_text(text, encoding):
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf8_is_never_misread(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("¡Qué película!,1\nEl guión es muy flojo,0\nLa niña está genial,1\n", "mac-roman"),
        *(
            ("Очень хороший фильм,1\nМне не понравилось,0\nЯ скучал весь вечер,0\n", name)
            for name in ("koi8-r", "cp866", "mac-cyrillic")
        ),
    ],
)
def test_older_encodings_are_told_apart_in_a_few_lines(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_the_only_accent_may_come_last():
    text = "the film was good\n" * 50_000 + "café"
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("味道很好，送餐也很快，下次还会再点", "gbk"),
        ("料理がとても美味しくて、店員さんも親切でした", "shift_jis"),
        ("Pyszne jedzenie i miła obsługa, na pewno wrócę do tej świetnej restauracji", "cp1250"),
    ],
)
def test_other_scripts_are_read_and_their_encoding_is_named(save, text, encoding):
    data = load_dataset(save(("text,label\n" + f'"{text}",1\n' * 10).encode(encoding)))
    assert (data.texts[0], "(see --encoding)" in data.notes[1]) == (text, True)


def test_the_encoding_can_be_named(save):
    path = save("text,label\n£5,1\n".encode("cp850"))
    assert load_dataset(path, encoding="cp850").texts == ["£5"]
    assert load_dataset(save("\ufefftext,label\né,1\n"), encoding="UTF8").texts == ["é"]
    for wrong in ("klingon", "base64"):
        with pytest.raises(PolarityError, match="unknown encoding"):
            load_dataset(path, encoding=wrong)


def test_emoji_that_were_cut_in_half_are_replaced_and_counted(save):
    rows = ["so glad that the flight was on time today 😀,1\n".encode()] * 14_000
    rows[1_200] = rows[9_000] = b"cut \xf0\x9f,0\n"
    data = load_dataset(save(b"text,label\n" + b"".join(rows)))
    assert (data.texts[0][-1], data.texts[9_000]) == ("😀", "cut \ufffd")
    assert "2 damaged characters" in data.notes[1]


@pytest.mark.xfail(
    raises=(AssertionError, PolarityError),
    reason="chardet rules out an encoding that cannot decode its whole sample",
    strict=True,
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_half_an_emoji_in_the_first_rows_spoils_no_other_row(encoding):
    whole = "Очень хороший фильм,1\n" * 100
    assert decode(f"Плохо \ud83d,0\n{whole}".encode(encoding, "surrogatepass")).endswith(whole)


def test_binary_data_is_refused_by_name(tmp_path):
    (tmp_path / "a.bin").write_bytes(bytes(range(256)) * 4)
    with pytest.raises(PolarityError, match=r"a\.bin.*binary"):
        read_text(tmp_path / "a.bin")
