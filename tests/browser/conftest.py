"""A chromium that reaches only loopback, and JupyterLab as `pdlib start` runs it."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["background-networking", "component-update", "sync", "quic"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{name}" for name in QUIET)]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def page(browser):
    """A projector-sized page. The test fails if the page asks for anything beyond this machine."""
    page, outside = browser.new_page(viewport={"width": 1280, "height": 720}), []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page.route(lambda url: url.startswith("http") and "//127.0.0.1:" not in url, refuse)
    yield page
    page.close()
    assert outside == []


@pytest.fixture
def screenshot(page):
    """Save a picture of the page, if SCREENSHOTS names a folder."""

    def save(name, **options):
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}.png"), **options)

    return save


class Lab:
    def __init__(self, folder, port, token):
        self.folder, self.port, self.token = folder, port, token

    def open(self, page, name):
        address = f"http://127.0.0.1:{self.port}/lab/workspaces/{token_hex(4)}/tree/{name}"
        page.goto(f"{address}?token={self.token}")
        page.wait_for_function(f"""() => {{
            const panel = window.jupyterapp?.shell.currentWidget;
            return panel?.context?.path === "{name}"
                && panel.sessionContext.session?.kernel?.status === "idle";
        }}""")

    def save(self, page, name):
        self.command(page, "docmanager:save")
        return nbformat.read(self.folder / name, 4)

    def command(self, page, name, arguments=None):
        run = "async ([name, values]) => { await jupyterapp.commands.execute(name, values); }"
        page.evaluate(run, [name, arguments or {}])


@contextmanager
def serve(home, *options):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        lab = Lab(home / "my work", probe.getsockname()[1], token_hex())
    config = {
        "ServerApp": {"ip": "127.0.0.1", "port": lab.port, "port_retries": 0},
        "IdentityProvider": {"token": lab.token},
        "LabApp": {
            "open_browser": False,
            "expose_app_in_browser": True,
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "extension_manager": "readonly",
        },
    }
    (home / "jupyter_server_config.json").write_text(json.dumps(config))
    settings = home / "lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    environment = os.environ | {"JUPYTER_CONFIG_DIR": str(home), "JUPYTER_RUNTIME_DIR": str(home)}
    command = [sys.executable, "-m", "pdlib", "start", lab.folder, *options]
    log = home / "log"
    with log.open("w") as file, subprocess.Popen(command, env=environment, stderr=file) as server:
        try:
            deadline = time.monotonic() + 90
            while "is running at" not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield lab
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture(scope="module")
def presenting_lab(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("deck"), "--present") as server:
        yield server


@pytest.fixture
def signed_lab(tmp_path):
    """The slides of an instructor's own edition."""
    (tmp_path / "course.toml").write_text("""title = '<b>301</b>'\ninstructor = 'A \\ "B"'""")
    (tmp_path / "jupyter_server_config.py").write_text(
        "import pathlib, pdlib._course\n"
        "pdlib._course.SETTING = pathlib.Path(__file__).with_name('course.toml')"
    )
    with serve(tmp_path, "--present") as server:
        yield server
