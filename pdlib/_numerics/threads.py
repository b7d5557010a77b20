"""Keep small linear algebra on one thread, where it runs up to three times as fast."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from threading import current_thread, main_thread

from threadpoolctl import ThreadpoolController

# Finding them takes a millisecond.
_libraries = cache(lambda: ThreadpoolController().select(user_api="blas"))


def threads_for(entries: int) -> AbstractContextManager[object]:
    """Run a block on the threads that suit a matrix with this many entries."""
    # The limit is one for the whole process: overlapping threads would restore it out of order.
    small = entries < 10**6 and current_thread() is main_thread()
    several = small and any(each.get_num_threads() != 1 for each in _libraries().lib_controllers)
    return _libraries().limit(limits=1) if several else nullcontext()
