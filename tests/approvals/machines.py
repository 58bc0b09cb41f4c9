"""Running a state machine on a store, with a fixed seed."""

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from helpers import open_store


def run_machine(machine, folder, *, examples, steps, with_seed):
    limits = settings(
        max_examples=examples,
        stateful_step_count=steps,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # to shrink a failure, take this line out
        suppress_health_check=list(HealthCheck),
    )
    with open_store(folder / "store.sqlite") as store:
        seeded = seed(with_seed)(type("Machine", (machine,), {"store": store}))
        run_state_machine_as_test(seeded, settings=limits)
