"""A real cluster of two worker processes, on the loopback address alone."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from distributed import Client, LocalCluster

import warmath
from warmath import _cluster, _native

DUEL = ("3 footmen", "2 grunts")


@pytest.fixture(scope="module")
def client():
    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **loopback)
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


def tasks_run(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def test_everything_listens_on_loopback(client):
    with _cluster.connect(client.scheduler.address):
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [it for process in family for it in process.net_connections()]
    assert {it.laddr.ip for it in sockets} == {"127.0.0.1"}


def test_one_digest_from_python_the_command_and_the_cluster(client, fight, command):
    armies, rules = fight
    words = ["sim", *armies, "--rules", rules, "--error=3", "--json"]
    here = warmath.sim(*armies, rules=rules, error=3)
    before = tasks_run(client)
    assert warmath.sim(*armies, rules=rules, error=3, client=client) == here
    between = tasks_run(client)
    printed = command(*words, "--scheduler", client.scheduler.address)
    assert json.loads(printed.stdout) == here.to_dict()
    assert all(between[worker] > count for worker, count in before.items())
    assert sum(tasks_run(client).values()) > sum(between.values())


@pytest.mark.parametrize(
    "study",
    [
        lambda **on: warmath.matrix("footman", "grunt", "archer", gold=500, error=10, **on),
        lambda **on: warmath.sweep(*DUEL, vary="units.footman.hp=300..500:50", battles=99, **on),
        lambda **on: warmath.weights(*DUEL, stats="hp", battles=200, **on),
        lambda **on: warmath.waves("examples/wc3/tower-defence.toml", "arrow", wave=1, **on),
    ],
)
def test_studies_are_the_same_on_the_cluster(client, study):
    assert study(client=client) == study()


def test_workers_need_none_of_the_files(client, tmp_path, monkeypatch):
    units = tmp_path / "units.toml"
    units.write_text('[units.brute]\nbase = "grunt"\nhp = 640\n')
    here = warmath.sim("3 footmen", "2 brutes", include=units, battles=300)
    submit = _cluster.Cluster.submit

    def submit_without_the_file(*arguments):
        units.unlink(missing_ok=True)
        return submit(*arguments)

    monkeypatch.setattr(_cluster.Cluster, "submit", submit_without_the_file)
    assert warmath.sim("3 footmen", "2 brutes", include=units, battles=300, client=client) == here
    assert not units.exists()


def test_a_failure_on_a_worker_is_raised(client, monkeypatch):
    submit = _cluster.Cluster.submit
    monkeypatch.setattr(_cluster.Cluster, "submit", lambda it, _, work: submit(it, "0.0.0", work))
    with pytest.raises(warmath.Error, match=f"a worker has warmath {_native.VERSION}"):
        warmath.sim(*DUEL, client=client)


def test_an_unreachable_scheduler_is_bad_input(command, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "1s")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        printed = command("sim", *DUEL, f"--scheduler=127.0.0.1:{silent.getsockname()[1]}")
    assert (printed.returncode, printed.stdout) == (2, "")
    assert "cannot reach a Dask scheduler" in printed.stderr


def test_a_killed_worker_changes_nothing(client):
    armies, battles = ("12 footmen", "8 grunts"), 6000
    workers = client.run(lambda: psutil.Process().pid)
    (address, pid), _ = workers.items()

    def is_midway():
        played = tasks_run(client)[address] > before + 1
        return played and client.processing([address])[address]

    before = tasks_run(client)[address]
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(warmath.sim, *armies, battles=battles, client=client)
        while not is_midway():
            assert not running.done()
            time.sleep(0.01)
        psutil.Process(pid).kill()
        assert not running.done()
        assert running.result(timeout=120) == warmath.sim(*armies, battles=battles)
