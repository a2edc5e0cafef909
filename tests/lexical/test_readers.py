import subprocess
import sys
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarity import Lexicon, PolarityError
from polarity.lexical import packaged, readers
from polarity.utils.files import package_file

ENTRIES = {"good": 2.5, "bad": -3, "café": 1, "not working": -2}
ROWS = "good{0}2.5\nbad{0}-3\ncafé{0}1\nnot working{0}-2\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lexicons")

    def from_text(text, name="words.txt", encoding="utf-8"):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return Lexicon.read(folder / name)

    return from_text


@pytest.mark.parametrize("separator", ["\t", ",", ", ", ";", "|", " ", "   ", " = ", ": "])
@pytest.mark.parametrize("top", ["", "word{0}score\n", "My list\n\nTerm{0}Valence\n", "# v 2\n"])
def test_separators_headers_and_titles(read, separator, top):
    assert read((top + ROWS).format(separator)) == ENTRIES


@pytest.mark.parametrize(
    "text",
    [
        "good;2,5\r\n;\r\nbad;−3\r\ncafé;+1\r\nnot working;-2,0\r\n",
        "good 2,5\nbad -3\ncafé 1\nnot working -2,0\n",
        '"good","2,5"\n"bad","-3"\n"café","1"\n"not working","-2"',
        "Palabra,n,Valor\ngood,9,2.5\nbad,9,-3\ncafé,9,1\nnot working,9,-2\n",
        "score\tword\n2.5\tgood\n-3\tbad\n1\tcafé\n-2\tnot working\n",
        "word;pos;score\ngood;a;2.5\nbad;a;-3\ncafé;n;1\nnot working;v;-2\n",
        ",word,v\n0,good,2.5\n1,bad,-3\n2,café,1\n3,not working,-2\n",
        ROWS.format("\t").replace("\n", "\t0.5\t[1, 2]\n"),
    ],
)
def test_files_as_people_save_them(read, text):
    assert read(text) == ENTRIES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings(read, encoding):
    assert read(ROWS.format("\t"), encoding=encoding) == ENTRIES


def test_labels_repeats_and_words_that_look_like_something_else(read):
    text = "good,Positive\nbad,NEG\nvile,very negative\nso-so,neutral\n"
    assert read(text) == {"good": 1, "bad": -1, "vile": -2, "so-so": 0}
    text = "#win\t2\n;)\t1\nnull\t-1\nfine\t1\nfine\t2\ntotal\t1\n"
    assert read(text) == {"#win": 2, ";)": 1, "null": -1, "fine": 1.5, "total": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("good\t1\n\nbad\tx\nugly\t-1\n", "line 3"),
        *(
            (f"good\t{cell}\nbad\t-1\nugly\t-1\n", "line 1")
            for cell in ("NaN", "", "3x", "about 2")
        ),
        ("My list\n\ngood\t1\nbad\t-1\n", "line 1 needs a word.*before a title"),
        ("w,v\ngood,1\nbad,-1\n", "line 1 needs a word"),
        ("Version,2\nword,score\ngood,1\nbad,-1\n", "line 2 needs a word"),
        ("2\tgood\n-3\tbad\n", "line 1 needs a word"),
        ("good; 1; 2\nbad; -1; 2\nugly -2\n", "line 3 needs a word"),
        ("'good',2\n'bad',-3\n", "line 1 has single quotes"),
        ("word,label,score\ngood,positive,2\n", "line 1 names several columns"),
        (ROWS.format("\t") + "Total\t-1.5\n", "line 5 is the sum"),
        ("bad,-1\nfine,1\ngood,2\nugly,-2\nword,score\nworst,-3\n", "line 5"),
        ('"very\ngood"\t2\nbad\t-1\nugly\t-1\n', "line 1"),
        ("good,1,5\nbad,-2,5\n", "line 1 has a decimal comma"),
        ("good\t1.5\nbad\t-1,000\n", "line 2 has a comma"),
        ("good\t1\nbad\t0\n", "below zero"),
        ("good\nbad\n", "line 1"),
        ("word,score\n", "no entries"),
        ("", "no entries"),
        ("<?xml version='1.0'?>\n<senticon>", "line 2"),
        ("type=weaksubj word1=a priorpolarity=positive\ntype=weaksubj word1=b\n", "line 2"),
    ],
)
def test_bad_files_name_the_cause(read, text, message):
    with pytest.raises(PolarityError, match=message):
        read(text)


def test_backslashes_and_apostrophes_stay_in_their_entries(read):
    assert read(':\\,-1\n\\"o/,2\n') == {":\\": -1, '\\"o/': 2}
    assert read(Lexicon({"'n'": -1}).to_tsv()) == {"'n'": -1}


def test_a_word_list_is_read_without_pandas(save):
    code = (
        "import sys, polarity; polarity.Lexicon.read(sys.argv[1]); print('pandas' in sys.modules)"
    )
    command = [sys.executable, "-c", code, save(ROWS.format(","))]
    assert subprocess.check_output(command, text=True).strip() == "False"


def test_size_limit_and_missing_file(read, monkeypatch, tmp_path):
    monkeypatch.setattr(readers, "MAX_BYTES", 10)
    with pytest.raises(PolarityError, match="larger than"):
        read(ROWS.format("\t"))
    with pytest.raises(PolarityError, match=r"nowhere\.tsv"):
        Lexicon.read(tmp_path / "nowhere.tsv")


def test_sentiwordnet_weighs_senses_by_rank(read):
    lexicon = read(
        "# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss\n"
        "a\t00000001\t0.75\t0\tfine#1 first_rate#1\tvery good\n"
        "n\t00000002\t0\t0.375\tfine#2\ta penalty\n\t\t\t\t#\t\n"
    )
    assert lexicon == {"fine": (0.75 - 0.375 / 2) / 1.5, "first rate": 0.75}
    assert lexicon.language == "en"


def test_mpqa(read):
    line = "type={} len=1 word1={} pos1=adj stemmed1=n{} priorpolarity={}\n".format
    text = (
        line("strongsubj", "vile", "", "negative")
        + line("weaksubj", "apt", " m", "positive")
        + line("weaksubj", "dim", "", "weakneg")
        + line("strongsubj", "odd", "", "both")
    )
    assert read(text) == {"vile": -1, "apt": 0.5, "dim": -0.5, "odd": 0}


def test_senticon_and_rusentilex(read):
    xml = '<senticon lang="es"><lemma pos="a" pol="-0.5"> de_pena </lemma></senticon>'
    assert (read(xml), read(xml).language) == ({"de pena": -0.5}, "es")
    text = (
        "! заголовок\nужасный, Adj, ужасный, negative, opinion\n"
        "чудесный, Adj, чудесный, postive, opinion\nплохая вещь, NG, плохой вещь. negaitve, fact\n"
    )
    lexicon = read(text, encoding="cp1251")
    assert (lexicon, lexicon.language) == ({"ужасный": -1, "чудесный": 1, "плохая вещь": -1}, "ru")


def test_hu_and_liu_as_file_folder_and_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        for side, word in (("Positive", "a+"), ("Negative", "2-faced")):
            file = tmp_path / f"{side.lower()}-words.txt"
            file.write_text(f";;;\n; Opinion Lexicon: {side}\n;\n\n{word}\n")
            archive.write(file, f"lists/{file.name}")
    assert Lexicon.read(tmp_path) == Lexicon.read(tmp_path / "both.zip") == {"a+": 1, "2-faced": -1}
    assert Lexicon.read(file.rename(tmp_path / "other.txt")) == {"2-faced": -1}
    with pytest.raises(PolarityError, match=r"negative-words\.txt"):
        Lexicon.read(tmp_path)


def test_the_installed_afinn_and_vader_files():
    afinn = package_file("afinn", "data", "AFINN-en-165.txt")
    assert Lexicon.read(afinn) == packaged.two_columns(afinn)
    vader = package_file("vaderSentiment", "vader_lexicon.txt")
    assert Lexicon.read(vader).keys() == packaged.two_columns(vader).keys()


def test_the_published_files(mirror):
    russian = Lexicon.read(mirror / "lexicons/rusentilex_2017.txt")
    assert [russian[w] for w in ("никаких нареканий", "развеять восторг", "абсурд")] == [1, -1, -1]
    assert Lexicon.read(mirror / "lexicons/senticon.es.xml")["admirable"] == 0.906
    assert len(Lexicon.read(mirror / "nltk_data/corpora/opinion_lexicon.zip")) == 6786


def test_a_saved_entry_is_never_a_formula():
    assert Lexicon({"=SUM(A1)": -1}).to_tsv({"=SUM(A1)": "@x"}) == "'=SUM(A1)\t-1\t'@x\n"


@given(
    st.dictionaries(
        st.text("ab'\"=+-@#;,:) é", min_size=1, max_size=6).map(lambda w: " ".join(w.split())),
        st.integers(-40, 40).map(lambda n: n / 8),
        max_size=8,
    )
)
def test_what_is_saved_reads_back(read, entries):
    lexicon = Lexicon({"dreary": -1} | {word: value for word, value in entries.items() if word})
    assert read(lexicon.to_tsv()) == lexicon


PIECES = ["good", "word", "score", "\t", "\n", "\r", ",", ";", " ", '"', "-1", "2,5", "1e999", "#"]
PIECES += [
    "type=a word1=b",
    "a\t1\t0\t0\tx#1",
    "a, b, c, negative, fact",
    "<senticon>",
    "\0",
    "pos",
]


@given(st.one_of(st.binary(max_size=60), st.lists(st.sampled_from(PIECES)).map("".join)))
def test_any_file_gives_entries_or_a_clear_error(read, content):
    with suppress(PolarityError):
        lexicon = read(content)
        assert len(lexicon) and all(lexicon)
