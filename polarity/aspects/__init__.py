"""What reviews talk about, and how they feel about it."""

from polarity.aspects.analysis import analyse
from polarity.aspects.inputs import read_labelled
from polarity.aspects.keywords import read_keywords
from polarity.aspects.model import AspectModel
from polarity.aspects.summary import Aspect, Summary

__all__ = ["Aspect", "AspectModel", "Summary", "analyse", "read_keywords", "read_labelled"]
