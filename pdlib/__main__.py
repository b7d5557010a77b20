"""`python -m pdlib` is the `pdlib` command."""

from pdlib._cli import main

if __name__ == "__main__":
    main()
