"""Personal details in a text, and quotes without them. docs/privacy.md has the rules."""

from polarity.text.personal.masking import Detail, find_details, mask, masked
from polarity.text.personal.usage import Usage
from polarity.text.personal.vocabulary import vocabulary_of

__all__ = ["Detail", "Usage", "find_details", "mask", "masked", "vocabulary_of"]
