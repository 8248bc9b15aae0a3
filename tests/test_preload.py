"""The fork server says nothing when its preload fails; every command only becomes several times slower."""

import subprocess
import sys

CHECK = """
import sys, threading, tests.support.preload
assert threading.active_count() == 1
assert not {"twisted.internet.reactor", "playwright", "distributed", "onnxruntime", "apprise"} & sys.modules.keys()
"""


def test_it_loads_without_a_warning_and_is_fit_to_fork(pytestconfig):
    done = subprocess.run([sys.executable, "-c", CHECK], cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
