"""Exact nearest neighbours under the Word Mover's Distance."""

from bisect import insort
from collections.abc import Iterator
from contextlib import nullcontext

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from polarity.embeddings import bounds, transport
from polarity.errors import PolarityError
from polarity.utils.threads import in_threads, thread_count

MAX_BAG_WORDS = 5000

# Queries are taken in blocks of about this many words, which share one matrix product.
_BLOCK_WORDS = 512


class WmdIndex:
    """References as rows of word masses that sum to one, over vectors of at most unit length."""

    def __init__(self, vectors: np.ndarray, bags: csr_array, remove_shared: bool = False) -> None:
        bags = _checked(bags, vectors)
        self.vectors, self.remove_shared = vectors, remove_shared
        self.vocabulary, words = np.unique(bags.indices, return_inverse=True)
        self.local = np.full(len(vectors), len(self.vocabulary), np.int32)
        self.local[self.vocabulary] = np.arange(len(self.vocabulary))
        self.own_vectors = vectors[self.vocabulary]
        self.lengths = _squared_lengths(self.own_vectors)
        self.references = (bags.data, words.astype(np.uint32), bags.indptr.astype(np.int64))
        self.longest = int(np.diff(bags.indptr).max())
        self.size = bags.shape[0]
        # Copies of a reference are equally far from any query, so one solve serves them all.
        seen: dict[bytes, int] = {}
        self.originals = [
            seen.setdefault(b"".join(part.tobytes() for part in self.bag(row)), row)
            for row in range(self.size)
        ]

    def bag(self, reference: int) -> tuple[np.ndarray, np.ndarray]:
        masses, words, pointers = self.references
        start, end = pointers[reference], pointers[reference + 1]
        return masses[start:end], words[start:end]

    def nearest(self, queries: csr_array, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The distances and positions of each query's `k` nearest. Ties go by position."""
        queries = _checked(queries, self.vectors)
        blocks = [queries[start:end] for start, end in _blocks(queries.indptr)]
        # Each thread has matrix products of its own to do.
        with threadpool_limits(1, "blas") if blocks[1:] and thread_count() > 1 else nullcontext():
            done = in_threads(lambda block: list(self._search_block(block, k)), blocks, len(blocks))
        found = np.array([nearest for block in done for nearest in block]).reshape(-1, k, 2)
        return found[:, :, 0], found[:, :, 1].astype(np.intp)

    def distances(self, queries: csr_array) -> np.ndarray:
        """Every query's distance to every reference, with no pruning."""
        queries = _checked(queries, self.vectors)
        rows = [_Query(self, queries, row) for row in range(queries.shape[0])]
        return np.array([[query.distance(at) for at in range(self.size)] for query in rows])

    def _search_block(self, block: csr_array, k: int) -> Iterator[list[tuple[float, int]]]:
        words, gram_rows = np.unique(block.indices, return_inverse=True)
        vectors = self.vectors[words]
        gram, lengths = vectors @ self.own_vectors.T, _squared_lengths(vectors)
        # The most that rounding can add to a squared distance found from a float32 product.
        slack = 4 * (vectors.shape[1] + 4) * 2.0**-24
        widest = int(np.diff(block.indptr).max())
        heights = (len(self.vocabulary), self.size, self.longest)
        buffers = [np.empty(height * widest, np.float32) for height in heights]
        lower, whole_heap = np.empty(self.size), np.empty(self.size, np.uint32)
        for row in range(block.shape[0]):
            query = _Query(self, block, row)
            width = len(query.masses)
            costs, potentials, kernel = (
                buffer[: height * width].reshape(height, width)
                for buffer, height in zip(buffers, heights, strict=True)
            )
            rows, heap = gram_rows[block.indptr[row] : block.indptr[row + 1]], whole_heap
            bounds.start_scan(
                gram, rows, self.lengths, lengths[rows], slack, self.references, costs, lower, heap
            )
            pair = (query.masses, query.places, self.references, self.remove_shared, costs, lower)
            stages, usual = np.zeros(self.size, np.int8), np.zeros((2, width), np.float32)
            work = (stages, potentials, usual, kernel, bounds.STAGES)
            found: list[tuple[float, int]] = []
            best = np.full(k, np.inf)
            while taken := bounds.next_candidates(*pair, heap, *work, best).tolist():
                heap = heap[: -len(taken)]
                for reference in taken:
                    is_refined = stages[reference] == len(bounds.STAGES)
                    guess = potentials[reference] if is_refined else None
                    insort(found, (query.distance(self.originals[reference], guess), reference))
                del found[k:]
                best[: len(found)] = [distance for distance, _ in found]
            yield found


class _Query:
    def __init__(self, index: WmdIndex, bags: csr_array, row: int) -> None:
        start, end = bags.indptr[row], bags.indptr[row + 1]
        self.index, self.masses, words = index, bags.data[start:end], bags.indices[start:end]
        self.vectors = index.vectors[words].astype(np.float64)
        # Where each of the references' words is in the query. The last slot takes all others.
        self.places = np.full(len(index.vocabulary) + 1, -1, np.int32)
        self.places[index.local[words]] = np.arange(end - start)
        self.solved: dict[int, float] = {}

    def distance(self, reference: int, potentials: np.ndarray | None = None) -> float:
        """Nearly optimal `potentials` for the query's words make a large problem quicker."""
        if reference not in self.solved:
            index = self.index
            masses, words = index.bag(reference)
            own = (self.masses, self.vectors, self.places)
            supply, demand, costs, sinks = bounds.problem(
                *own, masses, words, index.own_vectors, index.remove_shared
            )
            if potentials is None or costs.size < transport.LARGE:
                distance = transport.solve(supply, demand, costs)[0]
            else:
                distance = transport.solve_from(supply, demand, costs, potentials[sinks])
            self.solved[reference] = distance
        return self.solved[reference]


def _checked(bags: csr_array, vectors: np.ndarray) -> csr_array:
    sizes = np.diff(bags.indptr)
    if bags.shape[1] != len(vectors) or not sizes.all():
        raise PolarityError("each bag of words needs at least one word that has a vector")
    if sizes.max(initial=0) > MAX_BAG_WORDS:
        raise PolarityError(
            f"a text has {sizes.max():,} distinct words, and WMD takes at most {MAX_BAG_WORDS:,}: "
            "set max_words"
        )
    return bags.sorted_indices()


def _squared_lengths(vectors: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", vectors, vectors)


def _blocks(pointers: np.ndarray) -> Iterator[tuple[int, int]]:
    starts = np.unique(pointers[:-1] // _BLOCK_WORDS, return_index=True)[1].tolist()
    return zip(starts, [*starts[1:], len(pointers) - 1], strict=True)
