SURVIVORS = {
    "14-asking-agent": {
        "cell: drop tool": "ToolNode and bind_tools make a tool of a function with a docstring.",
        "after_model: never not calls": "An empty list of Sends ends the run too.",
        "after_model: drop return END": "An empty list of Sends ends the run too.",
        "asking_agent: drop 'tools'": "A Send names its own node. The list is for the picture.",
    },
}
