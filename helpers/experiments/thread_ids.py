"""Thread ids for experiments."""

from secrets import token_hex

from langchain_core.runnables import RunnableConfig


def new_thread(label: str = "thread") -> RunnableConfig:
    """Return a config whose thread id is `label` and a random ending, so a cell can run again."""
    return {"configurable": {"thread_id": f"{label}-{token_hex(4)}"}}
