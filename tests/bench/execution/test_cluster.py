"""A real Dask scheduler and two workers, on loopback."""

import os
import socket
import subprocess
import sys
import threading
import time

import pytest

import polarity

distributed = pytest.importorskip("distributed", reason="needs the extra 'dask'")

METHODS = ["nb", "svm", "stack", "afinn", "wmd-knn:unlabelled=none,dimensions=10,k=3|9"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def cluster(tmp_path):
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
    processes = []
    for number, command in enumerate([["scheduler", "--port", str(port)], worker, worker]):
        home = tmp_path / f"machine{number}"
        home.mkdir()
        env = os.environ | {"POLARITY_CACHE": str(home / "cache"), "POLARITY_DATA": ""}
        arguments = [sys.executable, "-m", "dask", *command, *local]
        processes.append(subprocess.Popen(arguments, cwd=home, env=env, stderr=subprocess.DEVNULL))
    try:
        with distributed.Client(address, timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def predictions(report):
    return {row["method"]: row.get("predictions", row.get("reason")) for row in report.results}


def test_a_cluster_gives_the_local_results_even_if_a_worker_dies(
    cluster, rt_sample, tmp_path, monkeypatch
):
    address, workers = cluster
    expected = predictions(polarity.compare(METHODS, rt_sample, folds=3))
    assert predictions(polarity.compare(METHODS, rt_sample, folds=3, scheduler=address)) == expected
    assert not list(tmp_path.glob("machine*/cache"))

    monkeypatch.setenv("POLARITY_CACHE", str(tmp_path / "cache"))
    finished_at_kill = []

    def kill_midway():
        while not (finished := list(tmp_path.glob("cache/runs/[0-9a-f]*")))[2:]:
            time.sleep(0.005)
        workers[0].kill()
        finished_at_kill.append(len(finished))

    threading.Thread(target=kill_midway, daemon=True).start()
    assert predictions(polarity.compare(METHODS, rt_sample, folds=3, scheduler=address)) == expected
    assert finished_at_kill[0] < 15


def test_tuning_seeds_matrices_and_saved_models_on_a_cluster_and_resumed(
    cluster, reviews, rt_sample, tmp_path, monkeypatch
):
    monkeypatch.setenv("POLARITY_CACHE", str(tmp_path / "cache"))
    polarity.create("nb").fit(rt_sample.texts, rt_sample.labels).save(tmp_path / "m.polarity")
    methods, small = ["svm", tmp_path / "m.polarity"], rt_sample.take(slice(200))
    for data, options in (
        ([reviews, small], {"folds": 2, "seeds": 2, "against": "svm"}),
        (reviews, {"matrix": True, "dev": small}),
    ):
        local, remote, resumed = (
            polarity.compare(methods, data, tune=True, **options, **how)
            for how in ({}, {"scheduler": cluster[0]}, {"resume": True})
        )
        assert local.table("csv") == remote.table("csv") == resumed.table("csv")
        assert local.ok and resumed.to_dataframe()["resumed"].all()


@pytest.fixture
def stalling(tmp_path):
    """A classifier whose first fit never ends, and a way to act once that fit has begun."""
    begun = tmp_path / "begun"

    class Stalling:
        def fit(self, texts, labels):
            if not begun.exists():
                begun.touch()
                time.sleep(3600)
            return self

        def predict(self, texts):
            return ["positive"] * len(texts)

    def meanwhile(action):
        def watch():
            while not begun.exists():
                time.sleep(0.05)
            action()

        threading.Thread(target=watch, daemon=True).start()

    return Stalling(), meanwhile


def test_a_new_worker_gets_the_data_that_died_with_the_others(
    cluster, stalling, reviews, monkeypatch
):
    (address, workers), (model, meanwhile), added = cluster, stalling, []
    monkeypatch.setattr("polarity.bench.execution.cluster._PATIENCE_SECONDS", 90)

    def replace_workers():
        for worker in workers:
            worker.kill()
        added.append(subprocess.Popen(workers[0].args, stderr=subprocess.DEVNULL))

    meanwhile(replace_workers)
    try:
        report = polarity.compare(model, reviews, test=reviews, scheduler=address)
    finally:
        for worker in added:
            worker.kill()
            worker.wait()
    assert predictions(report) == {"Stalling": ["positive"] * 300}


def test_losing_every_worker_is_a_clear_error(cluster, stalling, reviews, monkeypatch):
    (address, workers), (model, meanwhile) = cluster, stalling

    def kill_workers():
        monkeypatch.setattr("polarity.bench.execution.cluster._PATIENCE_SECONDS", 1)
        for worker in workers:
            worker.kill()

    meanwhile(kill_workers)
    with pytest.raises(polarity.PolarityError, match="has lost its workers"):
        polarity.compare(model, reviews, test=reviews, scheduler=address)


def test_an_absent_scheduler_is_a_clear_error(reviews, monkeypatch):
    monkeypatch.setattr("polarity.bench.execution.cluster._PATIENCE_SECONDS", 0.5)
    with pytest.raises(polarity.PolarityError, match="cannot reach a Dask scheduler"):
        polarity.compare("nb", reviews, scheduler=f"tcp://127.0.0.1:{free_port()}")
