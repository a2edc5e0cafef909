"""How many threads one call may use."""

import os

from joblib import cpu_count


def thread_count() -> int:
    """All cores, unless OMP_NUM_THREADS says fewer, as it does in worker processes."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(limit)) if limit.isdecimal() else int(cpu_count())
