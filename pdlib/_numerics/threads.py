"""Keep small linear algebra on one thread, where it runs up to three times as fast."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from threading import current_thread, main_thread
from typing import ParamSpec, TypeVar

from threadpoolctl import ThreadpoolController

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_controller = cache(ThreadpoolController)  # finding the libraries takes a millisecond
_limited = False


@contextmanager
def threads_for(entries: int) -> Iterator[None]:
    """Run the block on the threads that suit a matrix with this many entries."""
    global _limited
    # The limit is one for the whole process: overlapping threads would restore it out of order.
    if _limited or entries >= 10**6 or current_thread() is not main_thread():
        yield
        return
    with _controller().limit(limits=1, user_api="blas"):
        _limited = True
        try:
            yield
        finally:
            _limited = False


def threads_by_size(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make `function` run on the threads that suit its largest array."""

    @wraps(function)
    def limited(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        with threads_for(max(getattr(argument, "size", 0) for argument in arguments)):
            return function(*arguments, **named)

    return limited
