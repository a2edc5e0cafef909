"""The token rules. They see each distinct whitespace-delimited chunk once."""

import html
import re
import unicodedata
from itertools import product

import numpy as np

from polarity.languages import EDITION, ENGLISH, read_list
from polarity.text import breaks
from polarity.utils.compiling import compiled

URL = "<url>"
USER = "<user>"
#: A line break that follows a word, where it does the work of a full stop.
BREAK = "¶"
END = "\0"

_CHUNK = re.compile(r"[^\x00-\x20]+")
_WIDE_CHUNK = re.compile(r"\0([\x01-\x7f]*+[^\0]++)")
_ENTITY = re.compile(r"&(?:amp;)?#?\w{1,10};")
# Normalising sorts a letter's accents in quadratic time, and no script needs this many.
_PILE = re.compile(r"([\u0300-\u036f]{30})[\u0300-\u036f]+")
_BACKTICK = re.compile(r"`(?<=[A-Za-z]`)(?=[A-Za-z])")
_TONE_OR_GENDER = re.compile("[\U0001f3fb-\U0001f3ff]|\u200d[♀♂]")
# Han and kana; a Thai letter with its vowels and marks; the rest of Thai, Lao, Burmese and Khmer.
_UNSPACED = re.compile(
    "([\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]"
    "|[\u0e40-\u0e44]?[\u0e01-\u0e2e][\u0e30-\u0e3a\u0e47-\u0e4e]*"
    "|[\u0e2f-\u0eff\u1000-\u109f\u1780-\u17ff])"
)
_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("’‘ʼ´`\x91\x92", "'"),
        **dict.fromkeys("“”„«»\x93\x94", '"'),
        **dict.fromkeys("—–―\x96\x97", " -- "),
        **dict.fromkeys("‐‑", "-"),
        **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"),
        "\x85": "...",
        "™": " ",
        "ё": "е",
        "Ё": "Е",
    }
)
# Combining marks belong to their word, but `\w` does not match them. ASCII is tried first.
_LETTER = (
    r"[a-zA-Z\w\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e]"
)
_SKIN = r"[\U0001f3fb-\U0001f3ff]?"
EMOTICON = (
    r">?[:;=]['\-^]?(?:\)++|\(++|[\]\[/\\|*](?![\w/\\])|[DPpOoSs]++(?!\w))"
    r"|\(-?[:;](?![\w)])|</?3++(?!\w)|\^_*\^|-_++-|\){2,}+|\({2,}+"
)
_PLAIN, _MARK = r"[A-Za-z]++(?:['-][A-Za-z]++)*+", r'[,.!?")]'
_LAST_MARK = rf"{_MARK}\0"
# The first case only saves time. Most chunks are a plain word with one mark at most, and one match
# takes all from one such mark to the next.
_PIECE = re.compile(
    rf"""(?: {_LAST_MARK} | {_PLAIN} (?: \0 | (?={_LAST_MARK}) ) )
         (?: {_PLAIN} (?: \0 | (?={_LAST_MARK}) ) )*+
    | (?: (?:[hH][tT][tT][pP][sS]?://|www\.) [^\s\0]* [\w/]
        | \d++ (?:[.,:/]\d++)++
        | {_LETTER}++ (?:['-]{_LETTER}++)*+
        | {EMOTICON}
        | (?<!\w) [@\#] \w++
        | (?<![^\0]) '(?:s|re|ve|ll|d|m) (?=\0)
        | \.{{2,}}+ | [!?]++ | -{{2,}}+ | \*{{2,5}}
        | [\U0001f1e6-\U0001f1ff]{{2}}
        | [^\s\0] {_SKIN} (?:\u200d [^\s\0] {_SKIN}){{0,4}}
    ) \0?
    | \0""",
    re.VERBOSE,
)
_WORD_AND_MARK = re.compile(rf"({_PLAIN})({_MARK})")
_RUN = re.compile(r"(\D)\1\1+")
_LINK = re.compile(r"https?://.|www\..")
_MOST_RUNS_TRIED = 4
_A, _Z, _JOINERS = ord("a"), ord("z"), tuple(b"#'-")


def pieces_of(text: str, edition: int) -> list[str]:
    """The pieces of one chunk, or of a few."""
    if word_and_mark := _WORD_AND_MARK.fullmatch(text):
        return list(word_and_mark.groups())
    if not text.isascii():
        # Half of a surrogate pair becomes a question mark.
        text = text.encode(errors="replace").decode()
    chunks = END.join([*_CHUNK.findall(text), ""])
    return _CHUNK.findall(split_pieces(chunks, edition))


def split_pieces(chunks: str, edition: int = EDITION) -> str:
    """Put spaces between the pieces of END-terminated chunks."""
    if "&" in chunks:
        chunks = _ENTITY.sub(lambda found: html.unescape(html.unescape(found[0])), chunks)
    if edition > 1 and "`" in chunks:
        chunks = _BACKTICK.sub("'", chunks)
    if not chunks.isascii():
        standard = _with_characters_apart if edition > 1 else _standard_form
        parts = _WIDE_CHUNK.split(END + chunks)
        parts[1::2] = [END + part for part in standard(END.join(parts[1::2])).split(END)]
        chunks = "".join(parts)[1:]
    return " ".join(_PIECE.findall(chunks))


def _with_characters_apart(chunk: str) -> str:
    """The standard form, with one spelling for each emoji, and spaces where a script has none."""
    chunk = " ".join(_UNSPACED.split(_TONE_OR_GENDER.sub("", _standard_form(chunk))))
    return chunk.replace("。", ".").replace("、", ",")


def _standard_form(chunk: str) -> str:
    return unicodedata.normalize("NFKC", _PILE.sub(r"\1", chunk).translate(_LOOKALIKES))


def normalised(pieces: list[str], joined: bytes) -> list[str]:
    """The token of each piece. `joined` holds them in UTF-8, each with an END."""
    found = list(map(str.lower, pieces))
    for at in _unusual(np.frombuffer(joined, np.uint8)).tolist():
        found[at] = normalise(pieces[at])
    return found


@compiled()
def _unusual(spellings: np.ndarray) -> np.ndarray:
    """The pieces that may need more than lower case: all but plain words and tags.

    Those are ASCII, end in a small letter, and have no letter three times running.
    """
    found = np.empty(len(spellings), np.int32)
    count = piece = last = before_last = 0
    unusual = False
    for byte in spellings:
        if byte:
            small = byte | 32
            unusual |= (
                not (_A <= small <= _Z or byte in _JOINERS)
                or small == last | 32 == before_last | 32
            )
        else:
            found[count] = piece
            count += unusual or last < _A
            piece, unusual = piece + 1, False
        last, before_last = int(byte), last
    return found[:count]


def normalise(piece: str) -> str:
    """A piece's token: lower case unless it is all capitals, and never lengthened."""
    token = piece.lower()
    if not token.isalpha():
        if token[0] == "@" and len(token) > 1:
            return USER
        if _LINK.match(token):
            return URL
        if token == breaks.MARK:
            return BREAK
        if token[0] in ".!?*":
            return _repeated_mark(token)
    if _RUN.search(token):
        token = _squeeze(token)
    return token.upper() if piece.isupper() and (len(piece) > 1 or piece == "I") else token


def _repeated_mark(marks: str) -> str:
    if len(marks) == 1 or marks[0] == "*":
        return marks
    if marks[0] == ".":
        return "..."
    return "?!" if "?" in marks and "!" in marks else marks[:2]


def _squeeze(token: str) -> str:
    """Cut each run to two characters or one, whichever spells a known word."""
    first, *rest = _RUN.split(token)
    repeated, tails = rest[::2], rest[1::2]
    if not any(map(str.isalpha, repeated)):
        return _RUN.sub(r"\1\1", token)
    if len(repeated) <= _MOST_RUNS_TRIED:
        for lengths in product((2, 1), repeat=len(repeated)):
            runs = zip(repeated, lengths, tails, strict=True)
            spelling = first + "".join(letter * n + tail for letter, n, tail in runs)
            if spelling in word_counts():
                return spelling
    return _RUN.sub(r"\1", token)


def word_counts() -> dict[str, str]:
    """How often each English word occurs in a million, as digits."""
    return read_list(ENGLISH, "word-counts")
