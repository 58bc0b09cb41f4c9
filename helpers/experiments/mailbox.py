"""A real SMTP server on loopback that stores mail and never forwards it."""

import asyncio
import json
import os
import re
import smtplib
import sqlite3
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from email.header import Header
from email.message import EmailMessage
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from aiosmtpd.smtp import SMTP, Envelope
from langchain_core.runnables import RunnableConfig, ensure_config
from markupsafe import Markup

from helpers.language import tr, trn
from helpers.views.html import View
from helpers.views.tables import table

_HOST = "127.0.0.1"
_SENDER = "agent@example.com"
_MAX_BYTES = 10_000_000
_ADDRESS = re.compile(r"[\w.+'-]+@[\w.-]+")


@dataclass(frozen=True)
class Mail:
    """One mail, as the server received it."""

    to: str
    subject: str
    body: str
    attachments: list[str]
    _thread: str = field(repr=False)


class Mails(list[Mail]):
    """A list of mails that shows itself as a table."""

    def _view(self) -> View:
        title = trn("Mailbox: {count} mail", "Mailbox: {count} mails", len(self))
        if not self:
            return View(title, Markup("<b>{}</b>").format(title))
        columns = ["to", "subject", "body"] + ["attachments"] * any(m.attachments for m in self)
        rows = [{column: getattr(mail, column) for column in columns} for mail in self]
        return table(rows, title)

    def __repr__(self) -> str:
        return self._view().text

    def _repr_html_(self) -> str:
        return self._view()._repr_html_()


class _Receiver:
    """The SMTP handler. It stores each mail, unless its idempotency key was seen before."""

    def __init__(self, location: str) -> None:
        self._lock = threading.Lock()
        self._database = sqlite3.connect(location, isolation_level=None, check_same_thread=False)
        self._run("CREATE TABLE IF NOT EXISTS mails (number INTEGER PRIMARY KEY, key UNIQUE, mail)")

    def _run(self, sql: str, *values: str | None) -> list[Any]:
        with self._lock:
            return self._database.execute(sql, values).fetchall()

    async def handle_DATA(self, server: SMTP, session: Any, envelope: Envelope) -> str:
        message = message_from_bytes(envelope.original_content or b"", policy=policy.SMTPUTF8)
        text = message.get_body(("plain",))
        body = text.get_content().replace("\r\n", "\n").removesuffix("\n") if text else ""
        names = [part.get_filename("") for part in message.iter_attachments()]
        thread = str(message.get("Thread-Id", ""))
        subject = str(message.get("Subject", ""))
        mail = json.dumps([", ".join(envelope.rcpt_tos), subject, body, names, thread])
        key = message["Idempotency-Key"]
        self._run("INSERT OR IGNORE INTO mails (key, mail) VALUES (?, ?)", key and str(key), mail)
        return "250 OK"

    def mails(self) -> list[Mail]:
        rows = self._run("SELECT mail FROM mails ORDER BY number")
        return [Mail(*json.loads(mail)) for [mail] in rows]

    def clear(self) -> None:
        self._run("DELETE FROM mails")


@dataclass(frozen=True, repr=False)
class Mailbox:
    """Sends mail to the local server and reads what arrived. A copy in a worker can only send."""

    _port: int
    _receiver: _Receiver | None = None

    def send(
        self,
        to: str,
        subject: str,
        body: str,
        attachments: Mapping[str, str] | None = None,
        key: str | None = None,
    ) -> None:
        """Send one mail. `attachments` maps file names to text. A repeated `key` is dropped."""
        attachments = attachments or {}
        _check(to, subject, body, attachments)
        message = EmailMessage(policy.SMTP.clone(refold_source="none"))
        message["From"], message["To"] = _SENDER, to.strip()
        # With normal assignment, a subject that looks like an encoded header would be decoded.
        message.set_raw("Subject", Header(subject, "utf-8", header_name="Subject").encode())
        message["Thread-Id"] = _thread_tag(ensure_config())
        if key is not None:
            message["Idempotency-Key"] = _digest(key)
        message.set_content(body, cte="base64")
        for name, text in attachments.items():
            message.add_attachment(text, filename=name, cte="base64")
        with smtplib.SMTP(_HOST, self._port, local_hostname="localhost", timeout=30) as smtp:
            smtp.send_message(message)

    def sent_by(self, *configs: RunnableConfig) -> Mails:
        """Return the mails that were sent from inside these threads."""
        ids = set(map(_thread_tag, configs))
        return Mails(mail for mail in self._own().mails() if mail._thread in ids)

    def addressed_to(self, address: str) -> Mails:
        """Return the mails to this address, from any thread."""
        wanted = address.strip().casefold()
        mails = self._own().mails()
        return Mails(mail for mail in mails if wanted in mail.to.casefold().split(", "))

    def clear(self) -> None:
        """Delete every mail, and forget the keys that were seen."""
        self._own().clear()

    def _own(self) -> _Receiver:
        if self._receiver is None:
            raise RuntimeError(tr("Only the process that opened the mailbox can read it."))
        return self._receiver

    def __reduce__(self) -> tuple[Any, ...]:
        return Mailbox, (self._port,)

    def __repr__(self) -> str:
        return tr("A local mailbox. Read it with sent_by(config) or addressed_to(address).")


def _check(to: str, subject: str, body: str, attachments: Mapping[str, str]) -> None:
    if not _ADDRESS.fullmatch(to.strip()):
        raise ValueError(tr("The recipient must be one mail address, but it is {to!r}.", to=to))
    if subject != "".join(subject.splitlines()):
        raise ValueError(
            tr("The subject must be one line, but it is {subject!r}.", subject=subject)
        )
    for name in attachments:
        if not name.isprintable() or "=?" in name:
            raise ValueError(tr("{name!r} cannot be the name of an attachment.", name=name))
    if sum(len(text.encode()) for text in (subject, body, *attachments.values())) > _MAX_BYTES:
        raise ValueError(tr("A mail may hold at most {max_bytes:,} bytes.", max_bytes=_MAX_BYTES))


def _digest(text: object) -> str:
    """Hash a key or a thread id, so that it is safe in a mail header."""
    return sha256(str(text).encode()).hexdigest()[:48]


def _thread_tag(config: RunnableConfig) -> str:
    return _digest(config.get("configurable", {}).get("thread_id"))


def open_mailbox(file: str | os.PathLike[str] | None = None) -> Mailbox:
    """Return this process's mailbox. The first call starts its server on a free loopback port.

    With `file`, return a separate mailbox that keeps its mail there, so that it outlives a restart.
    """
    if file is None:
        return _serve(":memory:")
    path = Path(file).resolve()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return _serve(str(path))
    except (OSError, sqlite3.Error) as error:
        raise ValueError(
            tr(
                "Mail cannot be kept in {path} ({error}). Name another file.",
                path=path,
                error=error,
            )
        ) from None


@cache
def _serve(location: str) -> Mailbox:
    receiver, loop = _Receiver(location), asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="mailbox", daemon=True).start()

    def session() -> SMTP:
        # Naming the host saves a DNS look-up, which is slow on a laptop that is offline.
        return SMTP(receiver, hostname="localhost", enable_SMTPUTF8=True, loop=loop)

    server = asyncio.run_coroutine_threadsafe(loop.create_server(session, _HOST, 0), loop).result()
    return Mailbox(server.sockets[0].getsockname()[1], receiver)
