"""wmd-relax's side of speed.py. It imports nothing of ours, since it runs under NumPy 1."""

import json
import logging
import os
import pickle
import random
import re
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
from wmd import WMD


def seconds(data):
    """A sample of the queries on one core, scaled up as if it divided perfectly over every core."""
    matrix = np.frombuffer(data["vectors"], np.float32).reshape(len(data["words"]), -1)
    matrix = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    rows = {word: row for row, word in enumerate(data["words"]) if word not in data["stop_words"]}

    def bags(texts):
        counted = (
            Counter(rows[w] for w in re.findall(r"[\w'-]+", t.lower()) if w in rows) for t in texts
        )
        return [(list(c), np.array(list(c.values()), np.float32) / c.total()) for c in counted if c]

    references = {row: (row, *bag) for row, bag in enumerate(bags(data["train"]))}
    queries = bags(random.Random(0).sample(data["test"], data["sampled_queries"]))
    # By default it cuts a text to 500 words and refuses one under 50. Buffers grow with the cap.
    longest = max(len(bag[-1]) for bag in [*references.values(), *queries])
    index = WMD(
        matrix, references, vocabulary_min=1, vocabulary_max=longest, verbosity=logging.ERROR
    )
    index.cache_centroids()
    started = time.perf_counter()
    for query in queries:
        index.nearest_neighbors(query, k=9, early_stop=1, skipped_stop=2, max_time=10**6)
    return (time.perf_counter() - started) / len(queries) * len(data["test"]) / os.cpu_count()


if __name__ == "__main__":
    print(json.dumps({"seconds": seconds(pickle.loads(Path(sys.argv[2]).read_bytes()))}))
