"""The real model and the real bank. Adapt `real_bank` to your payment provider."""

import httpx
from langchain_core.messages import AIMessage, AnyMessage
from pydantic import SecretStr

from . import settings
from .agent import Bank, BankRefused, Json, Model, ModelFailed
from .schemas import Refund

TIMEOUT_SECONDS = 60  # a call that hangs keeps its thread locked
REFUSALS = [400, 402, 422]  # the bank's codes for a final no; after any other error we try again


def real_model() -> Model:
    from langchain_openai import ChatOpenAI  # slow to import, and --dev may not need it

    model = ChatOpenAI(
        model=settings.get("MODEL_NAME"),
        base_url=settings.get("OPENAI_BASE_URL"),
        api_key=SecretStr(settings.get("OPENAI_API_KEY")),
        timeout=TIMEOUT_SECONDS,
        use_responses_api=False,
        require_finish_signal=True,
    ).bind_tools([Refund])

    async def think(messages: list[AnyMessage]) -> AIMessage:
        try:
            return await model.ainvoke(messages)
        except Exception as error:
            raise ModelFailed(f"The model failed: {error!r}") from error

    return think


def real_bank() -> Bank:
    client = httpx.AsyncClient(base_url=settings.get("BANK_URL"), timeout=TIMEOUT_SECONDS)

    async def send(payment: Json, key: str) -> str:
        response = await client.post("/refunds", json=payment, headers={"Idempotency-Key": key})
        if response.status_code in REFUSALS:
            raise BankRefused(response.text)
        response.raise_for_status()  # the run stops here, and recovery sends the same key again
        return response.text

    return send
