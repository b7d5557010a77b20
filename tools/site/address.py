"""Where the site will be published, and which services can open its notebooks from there."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

BRANCH = "gh-pages"
REMOTE = re.compile(r"(?:.*[@/])?github\.com[:/]([\w-]+/[\w.-]+?)(?:\.git)?/?")
PAGES = re.compile(r"https://([\w-]+)\.github\.io(?:/([\w.-]+))?")
# The address goes into shell commands, so it holds nothing that a shell would read.
PLAIN = re.compile(r"https?://[\w.-]+(:\d+)?(/[\w.~%/-]*)?", re.ASCII)


@dataclass(frozen=True)
class Address:
    url: str = ""  # with no slash at the end
    repository: str = ""  # OWNER/NAME on GitHub

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    def colab(self, notebook: str) -> str:
        """Colab reads from GitHub, and only the site's copy of a notebook installs pdlib."""
        if not PAGES.fullmatch(self.url):
            return ""
        folder = f"{self.repository}/blob/{BRANCH}/downloads"
        return f"https://colab.research.google.com/github/{folder}/{notebook}"

    def binder(self, notebook: str) -> str:
        link = f"https://mybinder.org/v2/gh/{self.repository}/HEAD?labpath=notebooks/{notebook}"
        return link if self.repository else ""


def git_remote(root: Path) -> str:
    command = ["git", "config", "remote.origin.url"]
    if not (root / ".git").exists():
        return ""
    return subprocess.run(command, cwd=root, capture_output=True, text=True).stdout.strip()


def locate(url: str, remote: str) -> Address:
    """Return the address `url` or, without one, that of GitHub Pages for the git `remote`."""
    repository = found[1] if (found := REMOTE.fullmatch(remote)) else ""
    if repository and not url:
        owner, name = repository.split("/")
        host = f"{owner.lower()}.github.io"
        url = f"https://{host}" if name.lower() == host else f"https://{host}/{name}"
    url = url.removesuffix("/index.html").rstrip("/")
    if url and not PLAIN.fullmatch(url):
        raise ValueError(f"Cannot use {url!r}. Give an address such as https://example.org/course.")
    if pages := PAGES.fullmatch(url):
        repository = f"{pages[1]}/{pages[2] or f'{pages[1]}.github.io'}"
    return Address(url, repository)
