import logging

from numba.core import caching

from oddsworth.core import kernels


def double(number):
    return 2 * number


def test_a_kernel_is_cached_and_releases_the_gil():
    compiled = kernels.kernel(double)
    assert compiled.stats.cache_path
    assert compiled.targetoptions["nogil"]


def test_a_kernel_runs_where_no_cache_folder_is_writable(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(caching.os, "makedirs", refuse)
    compiled = kernels.kernel(double)
    monkeypatch.undo()
    assert compiled.stats.cache_path is None
    assert compiled.targetoptions["nogil"]
    assert compiled(21) == 42


def test_the_first_compilation_is_announced_once(monkeypatch, caplog):
    monkeypatch.setattr(double, "__module__", "oddsworth.example")
    with (
        caplog.at_level(logging.INFO, "oddsworth"),
        kernels.event.install_listener("numba:compile", kernels._Announcer()),
    ):
        compiled = kernels.numba.njit(double)
        compiled(1)
        assert "Compiling" in caplog.text
        caplog.clear()
        compiled(1.5)
        assert not caplog.text
