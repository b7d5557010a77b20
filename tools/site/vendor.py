"""The site carries its own MathJax and reveal.js, so that it needs no other host."""

import shutil
import subprocess
import sys
from pathlib import Path

from tools.site.downloads import ROOT

PACKAGES = {
    "mathjax@3.2.2": ["LICENSE", "es5/tex-svg-full.js"],
    "reveal.js@5.2.1": ["LICENSE", "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js"],
}


def write(static: Path) -> None:
    npm, cache = shutil.which("npm"), ROOT / "build" / "npm"
    if npm is None:
        sys.exit("The site needs npm, to fetch MathJax and reveal.js. Install Node.js.")
    quiet = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"]
    subprocess.run([npm, "install", "--prefix", cache, *quiet, *PACKAGES], check=True)
    for package, files in PACKAGES.items():
        name = package.split("@")[0]
        (static / name).mkdir(parents=True, exist_ok=True)
        for file in files:
            shutil.copy(cache / "node_modules" / name / file, static / name)
