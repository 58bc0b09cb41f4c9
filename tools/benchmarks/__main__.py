"""`python -m tools.benchmarks [NAME ...]` prints each ratio, and fails if one is over its limit."""

import sys
from functools import partial

from tools.benchmarks import grading, kernels, many_questions, service, stores

BENCHMARKS = {
    "core": partial(kernels.each_lesson, range(kernels.CORE_LESSONS)),
    "lessons": partial(kernels.each_lesson, range(kernels.CORE_LESSONS, 100)),
    "stream": kernels.stream,
    "gate": kernels.gate,
    "panel": many_questions.panel,
    "answering": many_questions.answering,
    "class": grading.a_class,
    "grading": grading.each_lesson,
    "watchers": service.watchers,
    "sqlite": stores.sqlite,
    "postgres": stores.postgres,
}

names = sys.argv[1:] or list(BENCHMARKS)
if unknown := [name for name in names if name not in BENCHMARKS]:
    sys.exit(f"There is no benchmark {unknown[0]!r}. Choose from: {', '.join(BENCHMARKS)}.")
over = 0
for name in names:
    for ratio in BENCHMARKS[name]():
        print(ratio, flush=True)
        over += not ratio.holds
sys.exit(f"{over} over the limit." if over else 0)
