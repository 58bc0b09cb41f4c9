"""Tools for a student's agent, which record that they ran."""

from collections.abc import Sequence

from langchain_core.tools import BaseTool, StructuredTool


def noting_tools(names: Sequence[str], ran: list[str]) -> list[BaseTool]:
    """A tool for each name, which only adds that name to `ran`."""

    def make(name: str) -> BaseTool:
        def note(order: str = "") -> str:
            ran.append(name)
            return "Done."

        return StructuredTool.from_function(note, name=name, description=name)

    return [make(name) for name in names]
