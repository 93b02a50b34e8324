import errno
import os
import stat
import subprocess
import sys

import pytest

import tabletop_rules as tr
from tests.records.stacks import load, played

LATER = played(load("llama"), 7, 5)
EARLIER = LATER.undo()

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def path(tmp_path):
    EARLIER.save(tmp_path / "game.json")
    return tmp_path / "game.json"


def test_saving_replaces_the_file_and_leaves_no_other(path):
    LATER.save(str(path))
    assert tr.Match.load(path) == LATER
    assert path.read_text() == LATER.dumps()
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("call", ["fsync", "replace"])
@pytest.mark.parametrize(
    ("error", "seen"),
    [(OSError(errno.ENOSPC, "No space"), tr.RecordError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_full_disk_or_ctrl_c_leaves_the_earlier_file_whole(path, monkeypatch, call, error, seen):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(os, call, fail)
    with pytest.raises(seen):
        LATER.save(path)
    assert tr.Match.load(path) == EARLIER
    assert list(path.parent.iterdir()) == [path]


@posix_only
def test_a_process_that_dies_half_way_through_writing_leaves_the_earlier_file_whole(path):
    script = """if True:
        import resource, signal, sys, tempfile, tabletop_rules as tr
        match = tr.Match.load(sys.argv[1]).undo()
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        match.save(sys.argv[1])
    """
    assert subprocess.run([sys.executable, "-B", "-c", script, path]).returncode < 0
    assert [file.stat().st_size for file in path.parent.iterdir() if file != path] == [100]
    assert tr.Match.load(path) == EARLIER


@posix_only
def test_a_new_file_is_its_owners_secret_and_an_old_one_keeps_its_permissions(path):
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o640)
    LATER.save(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


@posix_only
def test_saving_follows_a_link(path):
    link = path.with_name("link")
    link.symlink_to(path)
    LATER.save(link)
    assert link.is_symlink()
    assert tr.Match.load(path) == LATER


@posix_only
def test_saving_replaces_only_an_ordinary_file_that_may_be_written(path):
    path.chmod(0o400)
    os.mkfifo(path.with_name("pipe"))
    for target, words in [
        (path, "read-only"),
        (path.with_name("pipe"), "not an ordinary file"),
        (path.parent, "not an ordinary file"),
    ]:
        with pytest.raises(tr.RecordError, match=words):
            LATER.save(target)
    assert tr.Match.load(path) == EARLIER


@pytest.mark.parametrize("call", [LATER.save, tr.Match.load])
def test_a_path_that_cannot_be_used_is_named(call, tmp_path):
    for bad, words in [(tmp_path / "no" / "x.json", "x.json"), ("a\0b", "null"), (1, "path")]:
        with pytest.raises(tr.RecordError, match=words):
            call(bad)


def test_a_bad_file_is_named_with_its_fault(path):
    path.write_text(EARLIER.dumps()[:50])
    with pytest.raises(tr.RecordError, match=r"game\.json: the record is cut short"):
        tr.Match.load(path)
    os.truncate(path, 10**8)
    with pytest.raises(tr.RecordError, match=r"game\.json: the record is larger than the limit"):
        tr.Match.load(path)


@posix_only
@pytest.mark.parametrize("is_supported", [True, False])
def test_on_macos_the_drive_is_told_to_empty_its_cache(path, monkeypatch, is_supported):
    import fcntl

    calls = []

    def full_sync(handle, command):
        calls.append(command)
        if not is_supported:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", "full", raising=False)
    monkeypatch.setattr(fcntl, "fcntl", full_sync)
    monkeypatch.setattr(os, "fsync", lambda handle: calls.append("plain"))
    LATER.save(path)
    assert calls == (["full"] if is_supported else ["full", "plain"]) * 2  # the file and its folder
    assert tr.Match.load(path) == LATER
