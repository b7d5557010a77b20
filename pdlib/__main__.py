"""`python -m pdlib` is the `pdlib` command."""

from pdlib._jupyter.cli import main

if __name__ == "__main__":
    main()
