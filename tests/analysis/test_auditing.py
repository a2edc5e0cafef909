import numpy as np
import pandas as pd
import pytest

import polarity
from polarity.analysis import auditing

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


def test_a_learnt_class_is_not_spared_for_being_mostly_mistakes():
    chance_of_rare = np.r_[np.linspace(0.01, 0.1, 200), [0.9] * 12, [0.1] * 20]
    probabilities = np.c_[1 - chance_of_rare, chance_of_rare]
    y = np.repeat([0, 1], [200, 32])
    doubts = auditing._from_probabilities(probabilities, y)
    auditing._spare_unlearnt_classes(doubts, probabilities, y)
    assert np.flatnonzero(doubts.is_wrong).tolist() == list(range(212, 232))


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
