"""Build the web book, its decks, handouts and downloads. Run it with `make site`."""

import argparse
from pathlib import Path

from pdlib import _course
from tools.site import downloads
from tools.site.address import git_remote, locate


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.site", description=__doc__)
    parser.add_argument("--url", default="", help="the site's address; default: GitHub Pages")
    parser.add_argument("--out", type=Path, default="site", help="default: site")
    parser.add_argument("--downloads-only", action="store_true", help="the wheel and notebooks")
    arguments = parser.parse_args()
    try:
        address = locate(arguments.url, git_remote(downloads.ROOT))
        _course.read()  # a mistake there should not wait for the recordings
    except ValueError as error:
        parser.error(str(error))

    site = arguments.out.resolve()
    wheel = downloads.write(site / "downloads", address)
    if not arguments.downloads_only:
        from tools.site import build  # the downloads need neither Sphinx nor a browser

        build.write(site, address, wheel)
    print(f"Built {site}")
    if address.url:
        print(f"Its install commands work once it is published at {address.url}")
    else:
        print("It has no address, so students must download the wheel. Give one with URL=https://…")


if __name__ == "__main__":
    main()
