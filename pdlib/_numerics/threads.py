"""Keep small linear algebra on one thread, where it runs up to three times as fast."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from threading import current_thread, main_thread

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # finding the libraries takes a millisecond


def threads_for(entries: int) -> AbstractContextManager[object]:
    """Return a context that suits work on a matrix with this many entries."""
    # The limit is one for the whole process: overlapping threads would restore it out of order.
    if entries < 10**6 and current_thread() is main_thread():
        return _controller().limit(limits=1, user_api="blas")
    return nullcontext()
