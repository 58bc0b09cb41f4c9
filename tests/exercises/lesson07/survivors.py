_HARMLESS = "Going on with None does nothing to a finished thread, and a waiting one pauses again."
_NO_SECOND_CRASH = "A crash during the recovery is not in this exercise's specification."
_TEST = "state.tasks and (not state.interrupts)"

SURVIVORS = {
    "07-finish-after-restart": {
        f"finish_after_restart: always {_TEST}": _HARMLESS,
        f"finish_after_restart: {_TEST} -> state.tasks or not state.interrupts": _HARMLESS,
        f"finish_after_restart: {_TEST} -> not state.interrupts": _HARMLESS,
        f"finish_after_restart: {_TEST} -> state.tasks": _HARMLESS,
        "finish_after_restart: drop durability='sync'": _NO_SECOND_CRASH,
        "finish_after_restart: 'sync' -> 'syncX'": _NO_SECOND_CRASH,
    },
    "07-build-recovery": {"start_service: drop continue": "It is the loop's last statement."},
}
