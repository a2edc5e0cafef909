"""The program that a worker process runs: requests on standard input, replies on its output."""

import gc
import os
import pickle
import queue
import signal
import sys
import threading
from importlib import import_module
from typing import Any, BinaryIO

from polarity.bench.execution.outcome import Outcome

# Loaded while the client reads the data, and so that no method is charged for them.
_PRELOADED = ("polarity.bench.execution.tasks", "sklearn.linear_model")


def main() -> None:
    # The client decides what Ctrl-C means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A plugin that prints or reads must touch neither the pipes nor the user's results.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    inbox: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    gc.disable()
    for module in _PRELOADED:
        import_module(module)
    # The libraries' objects live for ever, so the collector need not visit them.
    gc.freeze()
    # Compiling makes millions of objects, so they are mostly collected between tasks.
    gc.set_threshold(100_000)
    gc.enable()
    store: dict[str, Any] = {}
    while True:
        _serve(inbox.get(), store, replies)
        gc.collect(generation=1)


def _listen(requests: BinaryIO, inbox: queue.Queue[Any]) -> None:
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        # The client is gone, perhaps killed, so nobody wants the task in hand.
        os._exit(0)


def _serve(request: Any, store: dict[str, Any], replies: BinaryIO) -> None:
    from polarity.bench.execution.tasks import run_task

    def reply(message: object) -> None:
        pickle.dump(message, replies)
        replies.flush()

    if request is None:
        store.clear()
        return
    task, keys, parcels = request
    store.update(parcels)

    def unpacked(key: str) -> Any:
        if isinstance(store[key], bytes):
            store[key] = (pickle.loads(store[key]),)
        return store[key][0]

    try:
        setting, rows, resources = keys
        unpacked(setting).apply()
        arguments = (
            pickle.loads(task),
            unpacked(rows),
            {n: unpacked(k) for n, k in resources.items()},
        )
        reply("started")
        outcome = run_task(*arguments)
    except (Exception, SystemExit) as error:
        outcome = Outcome.of_error(error)
    reply(outcome)


if __name__ == "__main__":
    main()
