"""Emoticons as noisy labels (Read 2005; Go et al. 2009)."""

import re

from polarity.labels import NEGATIVE, POSITIVE

# A letter or digit straight after the mouth makes it "Note:Do" or "see:(a)", not a face.
_HAPPY = re.compile(r"(?:[:;=]-?\)+|[:=]-?D+|: \)|\^_\^)(?!\w)|[😀😁😃😄😊🙂😍☺]\ufe0f?")
_SAD = re.compile(r"(?:[:=]['’]?-?\(+|: \((?!\S))(?!\w)|[😞😟😠😡😢🙁☹]\ufe0f?")


def label_by_emoticons(text: str) -> tuple[str, str | None]:
    """The text without its emoticons, which would give the label away, and that label."""
    text, happy = _HAPPY.subn(" ", text)
    text, sad = _SAD.subn(" ", text)
    return text, None if bool(happy) == bool(sad) else POSITIVE if happy else NEGATIVE
