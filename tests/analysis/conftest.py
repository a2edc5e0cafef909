import random

import pandas as pd
import pytest

GOOD = ["The crew was lovely", "Great coffee on board", "A wonderful seat", "Superb crew today"]
BAD = ["They lost my bag", "My luggage was ruined, awful", "Delayed again, terrible", "Awful seat"]


@pytest.fixture(scope="session")
def flights():
    """`chance(airline, month)` is that of a negative text. Each text is told apart by a number."""

    def build(chance=lambda airline, month: 0.4, size=1200, seed=0):
        draw, rows = random.Random(seed), []
        for number in range(size):
            airline, month = draw.choice(["Alba", "Boreal", "Cirrus"]), draw.randint(1, 12)
            bad = draw.random() < chance(airline, month)
            text = f"{draw.choice(BAD if bad else GOOD)}. {airline} {number}"
            rows.append((text, "negative" if bad else "positive", airline, f"2020-{month:02}-15"))
        return pd.DataFrame(rows, columns=["text", "label", "airline", "date"])

    return build
