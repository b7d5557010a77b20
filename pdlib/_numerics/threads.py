"""Keep small linear algebra on one thread, where it runs up to three times as fast."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, wraps
from threading import current_thread, main_thread
from typing import ParamSpec, TypeVar

from threadpoolctl import ThreadpoolController

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_controller = cache(ThreadpoolController)  # finding the libraries takes a millisecond


def threads_for(entries: int) -> AbstractContextManager[object]:
    """Return a context that suits work on a matrix with this many entries."""
    # The limit is one for the whole process: overlapping threads would restore it out of order.
    if entries < 10**6 and current_thread() is main_thread():
        return _controller().limit(limits=1, user_api="blas")
    return nullcontext()


def threads_by_size(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make `function` run on the threads that suit its largest array."""

    @wraps(function)
    def limited(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        with threads_for(max(getattr(argument, "size", 0) for argument in arguments)):
            return function(*arguments, **named)

    return limited
