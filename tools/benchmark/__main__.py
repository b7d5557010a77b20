"""Time pdlib beside its peers, in one run, and check that their answers agree.

Run it with `make benchmark`. The method is described in docs/performance.md.
"""

import argparse
import time
import warnings

from threadpoolctl import threadpool_limits

from tools.benchmark.explorers import explorer_jobs
from tools.benchmark.numerics import daily_jobs, kernel_jobs, svm_jobs
from tools.benchmark.race import race
from tools.benchmark.searches import search_jobs

GROUPS = {
    "daily": daily_jobs,
    "kernels": kernel_jobs,
    "searches": search_jobs,
    "svm": svm_jobs,
    "explorers": explorer_jobs,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=GROUPS)
    parser.add_argument("--threads", type=int, default=1, help="0 keeps the machine's default")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    arguments = parser.parse_args()
    clock = time.process_time if arguments.cpu else time.perf_counter
    warnings.filterwarnings("ignore", module="himalaya")  # it suggests other solvers
    print("| Job | Peer | pdlib | Peer's time | Ratio |\n|---|---|--:|--:|--:|")
    failures = []
    with threadpool_limits(arguments.threads or None):
        for group in [arguments.only] if arguments.only else GROUPS:
            for job in GROUPS[group]():
                ours, theirs, agree = race(job, clock)
                times = f"{ours * 1e3:,.1f} ms | {theirs * 1e3:,.1f} ms | {theirs / ours:.1f}x"
                print(f"| {job.name} | {job.peer} | {times} |", flush=True)
                if not agree:
                    failures.append(job.name)
    if failures:
        raise SystemExit(f"The answers differ: {'; '.join(failures)}")


if __name__ == "__main__":
    main()
