LABEL = "The specification leaves the payload's labels to the student."

SURVIVORS = {
    "17-always-allow": {
        "Ride: drop decision: str": "Only the edge after the gate reads it, from its result.",
        "gate: 'team' -> 'teamX'": LABEL,
        "gate: 'dollars' -> 'dollarsX'": LABEL,
        "taxi_graph: drop store=memory": "The nodes use memory itself, and not runtime.store.",
    },
}
