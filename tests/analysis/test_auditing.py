import pandas as pd
import pytest

import polarity

FACTS = ["We left from gate nine", "The plane had two aisles", "I booked in March", "Row 14 for me"]


def test_a_rare_class_is_not_listed_for_being_rare_but_its_mistakes_are(flights):
    frame = flights(size=200)[["text", "label"]]
    mistake = "Delayed again, terrible. Awful seat. They lost my bag"
    rare = pd.DataFrame({"text": [*FACTS, mistake], "label": "neutral"})
    assert polarity.audit(pd.concat([frame, rare])).text.tolist() == [mistake]


def test_a_class_that_the_model_cannot_learn_is_not_listed_whole(rt_sample):
    texts, labels = rt_sample.texts[:600] + FACTS, [*rt_sample.labels[:600], *["neutral"] * 4]
    listed = polarity.audit(pd.DataFrame({"text": texts, "label": labels}), model="maxent")
    assert (listed.label == "neutral").sum() <= len(FACTS) / 2


def test_the_odd_one_among_copies_is_listed(flights):
    copies = pd.DataFrame({"text": "It left at ten", "label": ["negative"] * 9 + ["positive"]})
    assert polarity.audit(pd.concat([copies, flights(size=100)])).row.tolist() == [10]
    assert polarity.audit(pd.concat([copies[:9]] * 3 + [copies])).row.tolist() == [37]


def test_no_column_of_the_file_is_lost(flights):
    frame = flights(size=60).assign(Row="A", suggested="tea")
    frame["label"] = frame.label.str.upper()
    listed = polarity.audit(frame, 1, model="nb").iloc[0]
    assert (listed["Row"], listed["original_suggested"]) == ("A", "tea")
    assert listed["original_label"] == listed["label"].upper()


def test_too_many_classes_are_refused(flights):
    frame = flights(size=600).assign(label=[f"kind {row % 101}" for row in range(600)])
    with pytest.raises(polarity.PolarityError, match="101 classes, past the limit of 100"):
        polarity.audit(frame)
