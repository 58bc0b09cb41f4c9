"""The model and the bank of `--dev`. They need no key, and move no money."""

import asyncio
import json
import re
from pathlib import Path

from langchain_core.messages import AIMessage, AnyMessage

from .agent import Bank, BankRefused, Json

REFUND = re.compile(r"(?<![\w-])([A-Za-z]+-\d+)[ ,:]+(?:for )?(\d{1,9}) dollars?\b")
HELP = 'I am a stand-in model. Write each refund like this: "Refund order A-17, 40 dollars."'


async def stand_in_model(messages: list[AnyMessage]) -> AIMessage:
    if messages[-1].type == "tool":
        return AIMessage("I have finished with this request.")
    found = REFUND.findall(messages[-1].text)
    if not found or len(found) < messages[-1].text.count("dollar"):  # so that none is left out
        return AIMessage(HELP)
    calls = []
    for number, (order, amount) in enumerate(found):
        args = {"order": order.upper(), "amount": int(amount)}
        calls.append({"name": "refund", "args": args, "id": f"call-{number}"})
    return AIMessage("", tool_calls=calls)


def stand_in_bank(folder: Path) -> Bank:
    """Return a bank that writes each call to `bank.jsonl`, and pays once for each key.

    While the folder has a file named `bank-down`, each call fails. While it has `bank-slow`, the
    bank pays but holds back its reply.
    """
    book = folder / "bank.jsonl"
    book.touch()

    async def send(payment: Json, key: str) -> str:
        if (folder / "bank-down").exists():
            raise ConnectionError("The stand-in bank is down.")
        calls = map(json.loads, book.read_text(encoding="utf-8").splitlines())
        first = next((call for call in calls if call["key"] == key), None)
        with book.open("a", encoding="utf-8") as file:
            print(json.dumps({"payment": payment, "key": key, "paid": first is None}), file=file)
        if first and first["payment"] != payment:
            raise BankRefused("This order has been refunded already. Nothing more was paid.")
        while (folder / "bank-slow").exists():
            await asyncio.sleep(0.1)
        return f"Refunded {payment['amount']} dollars for order {payment['order']}."

    return send
