"""Mending text that some program once read in the wrong encoding, as in "wasnâ€™t".

ftfy does the mending. It takes longer than scoring does, so it sees only the texts in which a
character beyond ASCII stands spelt out as its UTF-8 bytes.
"""

import re
from collections.abc import Sequence
from functools import cache

#: The first edition of the token rules that mends.
MENDING_EDITION = 3

# The bytes that start a character in UTF-8, by how many bytes follow them.
_ANY_START = {1: bytes(range(0xC2, 0xE0)), 2: bytes(range(0xE0, 0xF0)), 3: b"\xf0"}
# Those of Latin and Cyrillic letters, of punctuation, and of emoji.
_USUAL_START = {1: b"\xc2\xc3\xc4\xc5\xd0\xd1", 2: b"\xe2", 3: b"\xf0"}
_CONTINUATIONS = bytes(range(0x80, 0xC0))

# The encodings that UTF-8 is mistaken for. A search is quick if it starts from a character that is
# rare in sound text. In these that is the second of a sequence, since the first is a letter.
_WINDOWS = {
    "latin-1": _ANY_START,
    "cp1252": _ANY_START,
    "cp1250": _USUAL_START,
    "cp1251": _USUAL_START,
    "cp1253": _USUAL_START,
    "cp1254": _USUAL_START,
    "cp1257": _USUAL_START,
}
# In this one it is the first.
_MAC = "mac-roman"
# Portuguese in capitals, as in “IRMÃ”, which ftfy would take for garbled.
_SOUND = "[A-ZÇ]Ã[”’»\xa0]"


def mended(texts: Sequence[str], edition: int = MENDING_EDITION) -> Sequence[str]:
    """The texts as they were meant. Under the rules of an earlier edition, they stay garbled."""
    if edition < MENDING_EDITION:
        return texts
    return [text if text.isascii() else _mend(text) for text in texts]


def _mend(text: str) -> str:
    if not _garbled().search(text):
        return text
    from ftfy import fix_encoding

    return fix_encoding(text)


@cache
def _garbled() -> re.Pattern[str]:
    """Finds a character's bytes in UTF-8, as one of those encodings shows them."""
    # A no-break space, which is a byte of "à" and of itself, often becomes a plain one.
    rare, sequences = "ÂÃ", ["(?<=[ÂÃ])(?<![A-ZÇ].) "]

    for encoding, starts in _WINDOWS.items():
        later = _CONTINUATIONS.decode(encoding, "ignore")
        rare += later
        for count, start in starts.items():
            first = start.decode(encoding, "ignore")
            # Windows has no character for a few bytes, which are kept, replaced or lost.
            rest = f"[{later}\x80-\x9f ?\ufffd]" * (count - 1)
            sequences.append(f"(?<=[{first}][{later}\x80-\x9f]){rest}")

    later = _CONTINUATIONS.decode(_MAC)
    for count, start in _USUAL_START.items():
        first = start.decode(_MAC)
        rare += first
        sequences.append(f"(?<=[{first}])[{later}]{{{count}}}")

    return re.compile(f"[{rare}](?<!{_SOUND})(?:{'|'.join(sequences)})")
