import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarity import PolarityError, tokenize
from polarity.text import breaks, tokens
from polarity.text.corpus import Corpus
from polarity.utils.mending import mended

AWKWARD = st.lists(
    st.sampled_from(
        [*"ab NO:)(<>&;#@'’-.!?\n\0é/3", "not", "<br />", "&amp;", "http://", "ooo", "👍"]
    )
    | st.characters()
).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was GREAT, I think", "it was GREAT , I think"),
        ("good.<br /><br />Bad &amp; <a href='x'>ugly</a>", "good . bad & ugly"),
        ("3 < 4 and 5 > 2 <3", "3 < 4 and 5 > 2 <3"),
        ("see https://a.example/b?c=1. Thanks @Ann #Win", "see <url> . thanks <user> #win"),
        ("uuuglyyy goood sooo coool", "ugly good so cool"),
        ("fine :-) :( :D :)))))", "fine :-) :( :D :))"),
        ("👍🏽👍 ok", "👍 👍 ok"),
        ("🤦‍♀️ isn`t `so`", "🤦 isn't ` so `"),
        ("房间很干净。とても ดีมาก", "房 间 很 干 净 . と て も ดี มา ก"),
        ("one\ntwo.\nthree<p>four\\nfive C:\\new\n", "one ¶ two . three ¶ four ¶ five c : \\ new"),
        ("wow!!!!! what?! hm..... 3.5/5", "wow !! what ?! hm ... 3.5/5"),
        ("it’s a well-made cafe\u0301\u00a0bar", "it's a well-made café bar"),
        ("it 's n't split again", "it 's n't split again"),
        ("NA", "NA"),
    ],
)
def test_token_rules(text, expected):
    assert tokenize(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("I know it works", []),
        ("no wait\nGreat tea", ["wait"]),
        ("not only good but cheap", ["only", "good", "but", "cheap"]),
        ("I DON'T like it", ["like", "it"]),
        ("I don’t like it", ["like", "it"]),
        ("I dont like it", ["like", "it"]),
        ("Not cheap, but lovely", ["cheap"]),
        ("not fun... great cast", ["fun"]),
        ("not fun… great cast", ["fun"]),
        ('I cannot say "good"', ["say", "good"]),
        ("no me gusta la película, pero es bonita", ["me", "gusta", "la", "película"]),
        ("Не нравится, но дёшево", ["нравится"]),
    ],
)
def test_negation_scope(text, negated):
    assert [t[4:] for t in tokenize(text, negation=True) if t.startswith("NOT_")] == negated


def test_only_the_negated_copy_of_a_word_is_marked():
    assert tokenize("good, but later not good", negation=True) == [
        *["good", ",", "but", "later", "not", "NOT_good"]
    ]
    assert " ".join(tokenize("didn't like this movie, but I", negation=True)) == (
        "didn't NOT_like NOT_this NOT_movie , but I"
    )


def test_english_negators_are_not_applied_to_german():
    found = tokenize("Das ist die No Name Marke und ich bin nicht froh", True)
    assert [token for token in found if token.startswith("NOT_")] == ["NOT_froh"]


def test_stems_and_lemmas():
    assert tokenize("las películas aburridas", language="es", forms="stems")[1:] == [
        "pelicul",
        "aburr",
    ]
    assert tokenize("хорошие фильмы", forms="lemmas") == ["хороший", "фильм"]


@given(st.lists(AWKWARD, max_size=5))
def test_a_corpus_equals_the_rules_run_on_each_chunk_alone(texts):
    corpus = Corpus.of(texts)
    for row, text in enumerate(mended(texts)):
        data = breaks.mark_breaks(text).encode("utf-8", "replace")
        chunks = bytes(byte if byte > 32 else 32 for byte in data).decode().split(" ")
        pieces = [p for chunk in chunks for p in tokens.split_pieces(chunk + "\0")[:-1].split()]
        assert corpus.tokens(row) == [tokens.normalise(p) for p in pieces]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("😀" * 50_000, 50_000),
        (" ".join(f"w{n:x}q" for n in range(100_000)), 100_000),
        ("ab" * 500_000, 1),
        ("aaabbb" * 100_000, 1),
        ("<a " * 100_000, 200_000),
        ("www.-" * 100_000, 2),
        ("a-" * 300_000, 2),
        ("1." * 300_000, 2),
    ],
    ids=range(8),
)
def test_huge_texts_finish(text, count):
    # A rule that took quadratic time would need hours here.
    assert count <= len(tokenize(text)) <= count + 1


@pytest.mark.parametrize("texts", ["one string", ["fine", None], ["x" * 10_000_001]], ids=range(3))
def test_what_is_not_a_list_of_texts_is_refused(texts):
    with pytest.raises(PolarityError, match=r"single string|not a string|longer than"):
        Corpus.of(texts)
