SURVIVORS = {
    "15-migrate": {
        "migrate: drop as_node='quote'": "LangGraph then takes the last node that wrote: quote.",
    },
}
