"""Keep small linear algebra on one thread, where it runs up to three times as fast."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from threading import current_thread, main_thread
from typing import ParamSpec, TypeVar

from threadpoolctl import LibController, ThreadpoolController

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@cache  # finding them takes a millisecond
def _libraries() -> list[LibController]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def threads_for(entries: int) -> Iterator[None]:
    """Run the block on the threads that suit a matrix with this many entries."""
    # The limit is one for the whole process: overlapping threads would restore it out of order.
    libraries = _libraries() if entries < 10**6 and current_thread() is main_thread() else []
    before = {each: threads for each in libraries if (threads := each.get_num_threads()) != 1}
    try:
        for library in before:
            library.set_num_threads(1)
        yield
    finally:
        for library, threads in before.items():
            library.set_num_threads(threads)


def threads_by_size(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make `function` run on the threads that suit its largest array."""

    @wraps(function)
    def limited(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        with threads_for(max(getattr(argument, "size", 0) for argument in arguments)):
            return function(*arguments, **named)

    return limited
