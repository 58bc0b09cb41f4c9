"""The command that starts the service."""

import argparse

import uvicorn
from dotenv import load_dotenv

from . import settings
from .connections import LimitedConnection, most_connections


def main() -> None:
    parser = argparse.ArgumentParser("python -m refund_service", allow_abbrev=False)
    parser.add_argument(
        "--dev",
        action="store_true",
        help="sign in with no password, and use a stand-in bank and a store of its own",
    )
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000, help="0 chooses a free one")
    parser.add_argument("--workers", type=int, default=1, help="the number of processes")
    options = parser.parse_args()

    load_dotenv(".env", encoding="utf-8-sig")
    if options.dev and (options.host != "127.0.0.1" or options.workers != 1):
        parser.error("--dev lets anybody sign in, so it runs only on 127.0.0.1, with one worker.")
    if missing := settings.missing(options.dev):
        parser.error(
            f"Put these settings in .env: {', '.join(missing)}. README.md explains them. "
            "To try the service with no settings, leave .env empty and add --dev."
        )

    uvicorn.run(
        "refund_service.app:" + ("create_dev_app" if options.dev else "create_app"),
        factory=True,
        host=options.host,
        port=options.port,
        workers=options.workers,
        http=LimitedConnection,
        ws="none",
        backlog=most_connections() // 4,  # each connection of a burst opens a file at once
        timeout_worker_healthcheck=60,  # a worker is slow to start on a busy computer
    )


if __name__ == "__main__":
    main()
