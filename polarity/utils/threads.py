"""How many threads one call may use."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

# Threads cost more than they save on fewer array entries than this.
_WORTH_SHARING = 1 << 20
# Such work waits on memory, and each span may need a table of its own.
_MOST_SPANS = 4


def thread_count() -> int:
    """All cores, unless OMP_NUM_THREADS says fewer, as it does in worker processes."""
    from joblib import cpu_count

    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(limit)) if limit.isdecimal() else int(cpu_count())


def in_threads[T, R](work: Callable[[T], R], items: Iterable[T], count: int) -> list[R]:
    """`work` on each of `count` items. It gains only where the work releases the GIL."""
    if count < 2 or (threads := min(thread_count(), count)) < 2:
        return list(map(work, items))
    pool = ThreadPoolExecutor(threads)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def in_spans[R](work: Callable[[int, int], R], length: int, entries: int) -> list[R]:
    """`work(start, end)` over `range(length)`, in several spans at once if `entries` is large."""
    if entries < _WORTH_SHARING:
        return [work(0, length)]
    count = min(thread_count(), _MOST_SPANS)
    cuts = [length * part // count for part in range(count + 1)]
    return in_threads(lambda span: work(*span), pairwise(cuts), count)
