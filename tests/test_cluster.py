"""Every cluster here is started by the tests themselves, on loopback."""

import os
import pickle
import shutil
import signal
import socket
import sys
import time
from itertools import count, islice

import pytest
import soundfile

import tangora
from tangora import cluster
from tangora.frontend.network import NetworkShape
from tangora.training import starter

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

# A small search is quick to build.
SMALL = ("--vocabulary", 300, "--format", "json", "--hint", "Wilson")


def local_cluster(n_workers, *, processes=False):
    return distributed.LocalCluster(
        n_workers=n_workers,
        threads_per_worker=1,
        processes=processes,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="module")
def address():
    with local_cluster(2) as workers:
        yield workers.scheduler_address


@pytest.fixture
def batch(tmp_path, sample_samples):
    (tmp_path / "batch").mkdir()
    for n in range(6):
        soundfile.write(
            tmp_path / "batch" / f"{n}.wav", sample_samples[n * 32_000 :][:32_000], 16_000
        )
    return tmp_path / "batch"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("jobs", [1, 3, "cluster"])
def test_every_executor_keeps_the_order_and_reads_only_a_little_ahead(jobs, address):
    bases = count()
    where = {"scheduler": address} if jobs == "cluster" else {"jobs": jobs}
    with cluster.open_executor(**where) as executor:
        results = executor.map(pow, bases, [2] * 1000, chunksize=3)
        assert list(islice(results, 10)) == [n**2 for n in range(10)]
        assert next(bases) < 40
        results.close()
        with pytest.raises(ZeroDivisionError):
            list(executor.map(divmod, [1], [0]))


def test_a_batch_gives_the_same_files_and_names_a_bad_one(run, tmp_path, batch, address):
    (batch / "3.wav").write_text("not audio")
    command = ("transcribe", batch, *SMALL, "--output-dir")
    here = run(*command, tmp_path / "here", status=1)
    there = run(*command, tmp_path / "there", "--scheduler", address, status=1)
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
    assert len(set(contents(tmp_path / "there").values())) == 5
    assert "3.wav: not readable as audio" in here.stderr
    assert "3.wav: not readable as audio" in there.stderr


def test_a_workers_warning_reaches_the_user(batch, address, caplog):
    (batch / "3.wav").write_bytes((batch / "3.wav").read_bytes()[:20_000])
    recognizer, recordings = tangora.Recognizer(vocabulary=300), tangora.find_recordings([batch])
    list(tangora.transcribe_all(recognizer, recordings, scheduler=address))
    relayed = [each.getMessage() for each in caplog.records if each.name == "tangora.cluster"]
    assert sum("3.wav: cut off" in message for message in relayed) == 1


def test_a_worker_that_dies_loses_no_file(batch):
    recognizer, recordings = tangora.Recognizer(vocabulary=300), tangora.find_recordings([batch])
    expected = list(tangora.transcribe_all(recognizer, recordings))
    with local_cluster(1, processes=True) as workers:
        [nanny] = workers.workers.values()
        first_pid = nanny.pid
        outcomes = tangora.transcribe_all(
            recognizer, recordings, scheduler=workers.scheduler_address
        )
        first = next(outcomes)
        os.kill(first_pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        assert [first, *outcomes] == expected
        assert nanny.pid != first_pid


def test_a_worker_needs_none_of_the_users_files(tmp_path, home, batch):
    tangora.add_word("Okafor")
    (tmp_path / "words.txt").write_text("dear\nmr\nwilson\n")
    model = tangora.train_language_model([["dear", "mr", "wilson"]])
    tangora.save_language_model(model, tmp_path / "lm")
    recognizer = tangora.Recognizer(
        language_model=tmp_path / "lm", vocabulary=tmp_path / "words.txt"
    )
    sent, expected = pickle.dumps(recognizer), recognizer.transcribe(batch / "0.wav")
    shutil.rmtree(home)
    (tmp_path / "words.txt").unlink()
    (tmp_path / "lm").unlink()
    received = pickle.loads(sent)
    assert received.transcribe(batch / "0.wav") == expected
    assert expected.words
    assert received.pronounce("okafor") == recognizer.pronounce("okafor")


def test_a_corpus_trains_to_the_same_model(tmp_path, sample, address, monkeypatch):
    monkeypatch.setattr(starter, "_COUNTED_EXAMPLES", 50)
    monkeypatch.setattr(starter, "_MONOPHONE_PASSES", 2)
    monkeypatch.setattr(starter, "_CHUNK", 1)
    shape = NetworkShape(width=48, hidden=64, n_blocks=2, n_outputs=32)
    recipe = tangora.StarterRecipe(rounds=(2, 2), n_states=120, shape=shape)
    for name, scheduler in ("here", None), ("there", address):
        model = tangora.train([sample] * 2, tmp_path / f"{name}.work", recipe, scheduler=scheduler)
        model.save(tmp_path / name)
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()


def test_skip_existing_writes_only_what_is_missing(run, tmp_path, batch):
    command, out = ("transcribe", batch, *SMALL, "--output-dir", tmp_path / "out"), tmp_path / "out"
    run(*command)
    expected = contents(out) | {"1.json": b"corrected since"}
    (out / "1.json").write_bytes(b"corrected since")
    (out / "4.json").unlink()
    assert "Skipping 5 of 6" in run(*command, "--skip-existing").stderr
    assert "Skipping 6 of 6" in run(*command, "--skip-existing").stderr
    assert contents(out) == expected
    assert "needs --output-dir" in run("transcribe", batch, "--skip-existing", status=2).stderr


def test_a_worker_of_another_release_is_refused():
    parcel = cluster._Parcel(pickle.dumps(abs), "0.0.1")
    with pytest.raises(tangora.TangoraError, match=r"install 0\.0\.1 on it"):
        parcel(pickle.dumps([(-1,)]))


def test_a_module_that_a_worker_lacks_is_named(address):
    with cluster.Cluster(address) as far, pytest.raises(tangora.TangoraError, match="lacks absent"):
        list(far.map(__import__, ["absent"]))


def test_an_absent_scheduler_gets_one_line():
    with socket.socket() as deaf, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(tangora.TangoraError, match=r"^127.0.0.1:\d+: cannot reach .*$"):
            cluster.Cluster(f"127.0.0.1:{deaf.getsockname()[1]}")
    with pytest.raises(tangora.TangoraError, match="address is empty"):
        cluster.Cluster("")


@pytest.mark.parametrize("seconds_unnoticed", [0, 2.1, 4])
def test_a_lost_scheduler_gets_one_line(seconds_unnoticed):
    timeout = dask.config.set({"distributed.comm.timeouts.connect": "2s"})
    with timeout, local_cluster(1) as workers, cluster.Cluster(workers.scheduler_address) as far:
        results = far.map(abs, range(100))
        next(results)
        workers.close()
        time.sleep(seconds_unnoticed)
        with pytest.raises(tangora.TangoraError, match="lost the scheduler"):
            list(results)


def test_without_dask_the_message_says_what_to_install(monkeypatch, address):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(tangora.TangoraError, match=r"pip install '\.\[cluster\]'"):
        cluster.Cluster(address)


def test_the_train_command_takes_a_scheduler(run, tmp_path, sample):
    result = run("train", sample, "-o", tmp_path / "model", "--scheduler", " ", status=1)
    assert "the scheduler's address is empty" in result.stderr


def test_workers_rescore_as_this_machine_does(run, address, batch, tmp_path):
    model = tangora.train_language_model([["thank", "you", "for", "the", "letter"]] * 9)
    tangora.save_language_model(model, tmp_path / "second")
    plain = ("transcribe", batch, *SMALL)
    here = run(*plain, "--rescore", tmp_path / "second").stdout
    assert run(*plain, "--rescore", tmp_path / "second", "--scheduler", address).stdout == here
    assert run(*plain).stdout != here
