SORTED_AGAIN = "An edit out of range that the schema lets by is refused when it is sorted again."
ENDS_THE_RUN = "Any status with no route ends the run, and the specification names no status."

SURVIVORS = {
    "06-three-tiers": {
        "Bill: drop status: str": "Each edge reads it from the result of the node before.",
        "NewAmount: drop ge=1": SORTED_AGAIN,
        "NewAmount: drop le=1000": SORTED_AGAIN,
        "NewAmount: 1 -> 0": SORTED_AGAIN,
        "NewAmount: 1000 -> 1001": SORTED_AGAIN,
        "sort: 'refused' -> 'refusedX'": ENDS_THE_RUN,
        "ask: 'rejected' -> 'rejectedX'": ENDS_THE_RUN,
    },
}
