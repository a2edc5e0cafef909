import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarity import load_dataset
from polarity.errors import PolarityError
from polarity.utils.decoding import decode, read_text

WESTERN = [
    "text,label\nThe café wasn’t as good as they said,0\nIt’s a lovely film that I’d see again,1\n"
    "We don’t think that the “cheap” menu is worth £25,0\nThe staff couldn’t have done more,1\n",
    "texto;nota\n¡Qué película tan buena!;5\nEl guión es muy flojo y la niña está mal;1\n"
    "La habitación también tenía un baño pequeño;2\nLa atención del personal es fantástica;5\n",
]
RUSSIAN = ["text,label\nхороший фильм,1\nплохо,0\n"]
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
        (WESTERN[1], "mac-roman"),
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
        ("음식이 정말 맛있고 직원들도 친절했어요", "cp949"),
        ("Το φαγητό ήταν πολύ νόστιμο και η εξυπηρέτηση άψογη", "cp1253"),
        ("Yemekler çok güzeldi, çalışanlar da güler yüzlüydü", "cp1254"),
        ("房間很乾淨，服務態度也非常好，下次還會再來", "big5"),
        ("الطعام لذيذ جدا والخدمة ممتازة", "cp1256"),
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "row", ["Очень хороший фильм,1\n", "I didn’t like it 😞,0\n", "¡Qué película tan buena!,1\n"]
)
@pytest.mark.parametrize("before", [0, 3, 100])
def test_half_an_emoji_spoils_no_other_row_unless_the_file_is_refused(encoding, row, before):
    data = f"{row * before}cut \ud83d,0\n{row * 100}".encode(encoding, "surrogatepass")
    try:
        outcome = decode(data)
    except PolarityError as error:
        outcome = str(error)
    refused = "--encoding" in outcome and encoding.removesuffix("-sig") in outcome
    assert refused or outcome.endswith(row * 100)


def test_an_unsure_answer_is_an_error_with_the_likely_values(save):
    path = save("text,label\nплохо,0\n".encode("cp1251"))
    with pytest.raises(PolarityError, match=r"unclear.*--encoding.*utf-8.*cp1251"):
        load_dataset(path)
    assert load_dataset(path, encoding="cp1251").texts == ["плохо"]


@given(st.lists(st.integers(0, 200), min_size=1, max_size=8), st.sampled_from(UNICODE))
def test_any_stretches_of_ascii_keep_unicode_in_step(lengths, encoding):
    text = "".join("a" * length + "😀ж" for length in lengths)
    assert decode(text.encode(encoding)) == text


def test_a_garbled_byte_order_mark_is_no_part_of_the_header(save):
    data = load_dataset(save('ï»¿"text",label\ngood,1\n'), text_column="text")
    assert data.texts == ["good"]


def test_binary_data_is_refused_by_name(tmp_path):
    (tmp_path / "a.bin").write_bytes(bytes(range(256)) * 4)
    with pytest.raises(PolarityError, match=r"a\.bin.*binary"):
        read_text(tmp_path / "a.bin")
