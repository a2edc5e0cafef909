"""Markup and line breaks: the rules that must see across whitespace."""

import re

#: Stands in the text for a break. It is ASCII, which keeps most text on the tokenizer's quick path.
MARK = "\x7f"

_MARKUP = re.compile(
    r"<(?:/?[a-zA-Z][a-zA-Z0-9]{0,15}+(?:\s*+/?|\s[^<>=]{0,200}+=[^<>]{0,2000}+)|!--[^<>]{0,2000}+)>"
)
_BREAK_TAG = re.compile(r"<(?:br|/?p|/?li|/?div)\s{0,9}/?>", re.IGNORECASE)
# Exports often spell a line break with a backslash. One that follows a drive letter is a path.
_SPELLED_BREAK = re.compile(r"\\(?<!\b[A-Za-z]:\\)(?:r\\)?n")
_OPEN_LINE = re.compile(r"""\n(?<=[\w"'%\r\t ]\n)(?<![.!?,;:)][ \r]\n)\s*+""")
# A line this long, with a small letter after it, was wrapped and not ended.
_WRAPPED_LINE = 60


def unmarked(text: str, edition: int) -> str:
    """The text as the token rules of an edition take it."""
    return mark_breaks(text) if edition > 1 else strip_markup(text)


def strip_markup(text: str) -> str:
    return _MARKUP.sub(" ", text) if "<" in text else text


def plain_lines(text: str) -> str:
    """The text without markup, and with a newline for every way of writing one."""
    if "<" in text:
        text = text.replace("<br />", "\n")
        if "<" in text:
            text = strip_markup(_BREAK_TAG.sub("\n", text))
    return _SPELLED_BREAK.sub("\n", text) if "\\" in text else text


def mark_breaks(text: str) -> str:
    """The text without markup, and with a MARK where a line ends with no punctuation."""
    if "<" in text or "\\" in text:
        text = plain_lines(text)
    return _OPEN_LINE.sub(_line_end, text) if "\n" in text else text


def _line_end(found: re.Match[str]) -> str:
    text, (start, end) = found.string, found.span()
    line, following = text[max(start - _WRAPPED_LINE, 0) : start], text[end : end + 1]
    last = line.rstrip()[-1:]
    is_open = following and (last.isalnum() or last in ('"', "'", "%"))
    is_long = len(line) == _WRAPPED_LINE and "\n" not in line
    wrapped = is_long and end == start + 1 and following.islower()
    return f" {MARK} " if is_open and not wrapped else " "
