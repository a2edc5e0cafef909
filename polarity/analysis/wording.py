"""A summary in sentences, for a reader who knows no statistics."""

from polarity.analysis.document import Document, Entry, Topic
from polarity.analysis.findings import FEWEST_TEXTS

_MOST_OF_A_KIND = 6


def percent(share: float) -> str:
    return f"{share:.0%}"


def likely_range(entry: Entry, name: str) -> str:
    return " to ".join(map(percent, entry["intervals"][name]))


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def headlines(document: Document) -> list[str]:
    """What was found, most general first."""
    overall, kinds = document["overall"], {each["kind"] for each in document["findings"]}
    shares = [f"{percent(share)} are {name}" for name, share in overall["shares"].items()]
    found = [f"Of {overall['texts']:,} texts, {listed(shares)}."]
    for wanted in (("group",), ("change", "spike"), ("topic",)):
        sentences = [each["sentence"] for each in document["findings"] if each["kind"] in wanted]
        found += sentences[:_MOST_OF_A_KIND]
        if more := len(sentences[_MOST_OF_A_KIND:]):
            found.append(f"The workbook and the JSON list {more} more of this kind.")
    if document["groups"] and "group" not in kinds:
        found.append("No group differs from the rest by more than chance could explain.")
    if len(document["periods"]) > 1 and not kinds & {"change", "spike"}:
        found.append("No change over time is larger than chance could explain.")
    if document["complaints"]:
        found.append(f"People complain most about {_topics(document['complaints'])}.")
    if document["praise"]:
        found.append(f"They praise {_topics(document['praise'])}.")
    return found


def what_was_read(document: Document) -> list[str]:
    # A summary that release 0.3.0 saved has this only among its notes.
    notes = document.get("read", document["notes"][:1])
    return [f"{note[0].upper()}{note[1:]}." for note in notes]


def trust(document: Document) -> list[str]:
    """How far the figures can be trusted."""
    overall, model, accuracy = document["overall"], document["model"], document["accuracy"]
    if not document["corrected"]:
        return [
            f"No person checked these figures. They count the guesses of a model ({model}), which "
            "can be far off on a new kind of text, and the ranges leave out its error.",
            "To correct them, get 200 labels: run “polarity sample FILE -n 200 --for estimating -o "
            "labels.xlsx”, fill in the sheet, and run “polarity summary labels.xlsx”.",
        ]
    if overall["labelled"] == overall["texts"]:
        found = [
            "Every text has a label, so the shares are counted. The ranges allow for chance in "
            "who wrote."
        ]
    else:
        found = [
            f"A model read every text, and {overall['labelled']:,} labelled texts measure its "
            "error. The shares are corrected for that, and the ranges include it. This holds only "
            "if the labelled texts were picked at random."
        ]
    if accuracy:
        low, high = map(percent, accuracy["interval"])
        found.append(
            f"The model ({model}, with these labels) gets {percent(accuracy['accuracy'])} of "
            f"single texts right that it has not seen ({low} to {high})."
        )
    return found


def about_groups(document: Document, shown: int) -> list[str]:
    ranked = sum(group["rank"] is not None for group in document["groups"])
    small, found = len(document["groups"]) - ranked, []
    if ranked > shown:
        found.append(f"The workbook and the JSON also have the {ranked - shown:,} in the middle.")
    if small:
        found.append(f"Groups with under {FEWEST_TEXTS} texts are not ranked: {small:,} here.")
    return found


def _topics(topics: list[Topic]) -> str:
    return listed([f"“{topic['name']}”" for topic in topics[:3]])
