"""The code that depends on LangGraph's checkpoints, its internals or its server."""
