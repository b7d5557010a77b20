"""A kernel with Colab's packages and without pdlib, and the site's downloads on loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from browser.serving import serve
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager

ROOT = Path(__file__).parents[2]
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
PYTHON = ROOT / "build/colab/bin/python3.13"  # made by `make test-colab`
DATE = "2026-08-31"  # of the packages that REQUIREMENTS does not pin


def uv(*arguments):
    return subprocess.check_output([sys.executable, "-m", "uv", "--quiet", *arguments], text=True)


class Runtime:
    """Speaks to a kernel as a front end does. Each request returns the messages that it caused."""

    def __init__(self, client, python):
        self.client, self.python = client, python

    def packages(self):
        listed = json.loads(uv("pip", "list", "--format=json", "--python", self.python))
        return {package["name"]: package["version"] for package in listed}

    def run(self, code):
        return self._replies(self.client.execute(code, allow_stdin=False))

    def drag(self, slider, value):
        data = {"method": "update", "state": {"value": value}, "buffer_paths": []}
        request = self.client.session.msg("comm_msg", {"comm_id": slider, "data": data})
        self.client.shell_channel.send(request)
        return self._replies(request["msg_id"])

    def _replies(self, request):
        messages = []
        while True:
            message = self.client.get_iopub_msg(timeout=300)
            if message["parent_header"].get("msg_id") == request:
                if message["content"].get("execution_state") == "idle":
                    return messages
                messages.append(message)


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    with serve(site) as url:
        options = ["--url", url, "--out", site, "--downloads-only"]
        subprocess.run([sys.executable, "-m", "tools.site", *options], cwd=ROOT, check=True)
        yield site / "downloads"


@pytest.fixture(scope="session")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("colab")
    uv("venv", "--python", PYTHON, folder)
    return folder / "bin/python"


@pytest.fixture
def colab(python, tmp_path):
    """A new runtime in an empty folder. What an earlier notebook installed is gone."""
    uv("pip", "install", "--exact", "--exclude-newer", DATE, "--python", python, "-r", REQUIREMENTS)
    command = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (tmp_path / "colab").mkdir()
    (tmp_path / "colab/kernel.json").write_text(json.dumps({"argv": command}), "utf-8")
    specs = KernelSpecManager(kernel_dirs=[str(tmp_path)])
    manager = KernelManager(kernel_name="colab", kernel_spec_manager=specs)
    manager.start_kernel(cwd=tmp_path, env=os.environ | {"PYTHONPATH": ""})
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        yield Runtime(client, python)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
