"""Start each kernel as a fork of a process that has imported the libraries, but nothing of ours.

As a plugin, this sends jupyter_client's requests to that process. As a program, it is that process.
tests/test_nbval.py compares such a kernel with one that starts from nothing.
"""

import atexit
import gc
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import psutil
from jupyter_client.provisioning import local_provisioner

LIBRARIES = """
ipykernel.kernelapp ipykernel.debugger IPython.core.completerlib matplotlib.pyplot pandas
sklearn.compose sklearn.ensemble sklearn.kernel_ridge sklearn.pipeline sklearn.svm
"""
SETTINGS = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",  # a kernel's default
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",  # or the debugger prints a warning
}


class _Kernel(psutil.Process):
    """As much of a `Popen` as jupyter_client uses."""

    stdin = stdout = stderr = None

    def poll(self):
        return None if self.is_running() else 0

    def send_signal(self, number):
        with suppress(psutil.NoSuchProcess):
            super().send_signal(number)


@cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-P", "-m", __name__]
    server = subprocess.Popen(command, env=SETTINGS | dict(os.environ), text=True, **pipes)
    atexit.register(server.communicate)
    return server


def _launch(command, env, cwd=None, **_):
    options = command[command.index("ipykernel_launcher") + 1 :]
    request = json.dumps([options, env, str(cwd or Path.cwd())])
    print(request, file=_server().stdin, flush=True)
    return _Kernel(int(_server().stdout.readline()))


def pytest_configure():
    if sys.platform == "linux":  # elsewhere, a fork is not safe
        local_provisioner.launch_kernel = _launch


def _become_kernel(options, environment, folder):
    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = environment["PYTHONPATH"].split(os.pathsep)
    print(os.getpid(), flush=True)
    for descriptor in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    ends_with_server = f"--IPKernelApp.parent_handle={os.getppid()}"
    sys.modules["ipykernel.kernelapp"].launch_new_instance([*options, ends_with_server])


if __name__ == "__main__":
    for library in LIBRARIES.split():
        import_module(library)
    sys.modules["pandas"].options.display.max_columns = 20  # as when a kernel imports it
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that a kernel is gone once it ends
    for request in sys.stdin:
        if os.fork() == 0:
            _become_kernel(*json.loads(request))
            break
