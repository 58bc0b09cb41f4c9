"""One freshly built graph, with its own checkpointer and receiver. It can serve many trials."""

import threading
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver

from ..messages import tr
from .arguments import Arguments
from .receiver import Receiver
from .runner import Runner
from .verdicts import Failed, describe
from .watchdog import Stop


class Deployment:
    """The graph, checkpointer and receiver that one process of a service would hold."""

    def __init__(self, arguments: Arguments, runner: Runner, saver: "Saver | None" = None) -> None:
        self.arguments, self.runner = arguments, runner
        self.saver, self.receiver = saver or Saver(), Receiver(runner.awaits_effect)
        self.restart()

    def restart(self) -> None:
        """Call `build` again. Only the checkpointer and the receiver keep their data."""
        build, effect = self.arguments.build, self.receiver.effect
        try:
            self.graph = self.runner.build(lambda: build(self.saver, effect))
        except Stop:
            raise
        except BaseException as error:
            raise Failed(
                tr("build(checkpointer, effect) raised {error}", error=describe(error))
            ) from None
        if not hasattr(self.graph, "get_state"):
            raise Failed(
                tr(
                    "Your function returned {name}, not a compiled graph. End it with: return "
                    "builder.compile(checkpointer=checkpointer)",
                    name=type(self.graph).__name__,
                )
            )


class Saver(InMemorySaver):
    """An in-memory checkpointer that, like a database, two runs can use at once."""

    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.RLock()

    def get_tuple(self, *args: Any, **kwargs: Any) -> Any:
        with self._lock:
            return super().get_tuple(*args, **kwargs)

    def put(self, *args: Any, **kwargs: Any) -> Any:
        with self._lock:
            return super().put(*args, **kwargs)

    def put_writes(self, *args: Any, **kwargs: Any) -> None:
        with self._lock:
            super().put_writes(*args, **kwargs)
