"""What lesson 21 offers as correct: its agent, its finished page and its AG-UI listing."""

import json
import re
import sys
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import httpx2
import pytest

from helpers import LocalServer, chat_model
from helpers.exercises.shared.trials import Story, run_trials
from tests.exercises.lesson21.chat import NOTEBOOK, lesson_files

pytestmark = [pytest.mark.elective, pytest.mark.usefixtures("scratch_folder")]
REQUEST = "Refund 40 dollars on order A17."
APPROVE, REJECT = ({"decisions": [{"type": kind}]} for kind in ("approve", "reject"))


@pytest.fixture(scope="module")
def lesson_21():
    with lesson_files() as names:
        yield SimpleNamespace(**names, agent=sys.modules["refund_agent"])


@pytest.fixture
def chat(lesson_21):
    lesson_21.mailbox.clear()
    return lesson_21


def paid(chat):
    return [mail.body for mail in chat.mailbox.addressed_to("bank@example.com")]


def listing(words):
    text = "\n".join(cell.source for cell in NOTEBOOK.cells if cell.cell_type == "markdown")
    [code] = [code for code in re.findall(r"(?s)```python\n(.*?)```", text) if words in code]
    return code


def test_the_agent_passes_the_trials(chat, monkeypatch):
    def tools(outside):
        @outside.action
        def pay(amount, key): ...

        monkeypatch.setattr(chat.agent, "pay", pay)
        return []

    def pays_if_approved(run):
        assert bool(run.done) == (run.answers == [APPROVE])

    stories = [
        Story({"messages": REQUEST}, [APPROVE]),
        Story({"messages": "Refund 9 dollars on order B2."}, [REJECT]),
    ]
    run_trials(chat.build, tools, stories, rule=pays_if_approved, at_most_once=True)


def click(chat, tab, label):
    [button] = [button for button in tab.button if button.label == label]
    button.click()
    chat.rerun(tab)


def fail(*_, **__):
    raise ConnectionError("No answer.")


def test_a_tab_leaves_the_main_module_as_it_was(chat):
    main = sys.modules["__main__"]
    chat.send(chat.open_tab(chat.page), REQUEST)
    assert sys.modules["__main__"] is main


@pytest.mark.parametrize("page", ["page", "last_page"])
def test_the_page_shows_each_call_of_a_batch_and_a_typed_yes_rejects_them_all(chat, page):
    tab = chat.open_tab(getattr(chat, page))
    chat.send(tab, f"{REQUEST} Refund 9 dollars on order B2.")
    assert sum(text.value.startswith("Allow refund") for text in tab.text) == 2
    chat.send(tab, "yes")
    assert (paid(chat), len(tab.button), len(tab.exception)) == ([], 0, 0)


def test_after_the_bank_fails_the_same_tab_refuses_a_message_and_can_finish_the_run(
    chat, monkeypatch
):
    tab = chat.open_tab(chat.last_page)
    chat.send(tab, REQUEST)
    with monkeypatch.context() as patch:
        patch.setattr(chat.agent, "pay", fail)
        click(chat, tab, "Approve")
        assert tab.text[-1].value == "The run failed: No answer."
        click(chat, tab, "Finish the last run")
        assert tab.text[-1].value.startswith("The run failed again.")
    chat.send(tab, "Hello?")
    assert tab.text[-1].value.startswith("Not sent: Hello?")
    click(chat, tab, "Finish the last run")
    assert (paid(chat), len(tab.button), len(tab.exception)) == (["40 dollars"], 0, 0)


def test_after_the_model_fails_the_same_tab_repeats_the_message_and_can_finish_the_run(
    chat, monkeypatch
):
    tab = chat.open_tab(chat.last_page)
    with monkeypatch.context() as patch:
        patch.setattr(type(chat_model(faults=[])), "invoke", fail)
        chat.send(tab, REQUEST)
    assert tab.text[-1].value == f"The run failed: No answer. (You typed: {REQUEST})"
    click(chat, tab, "Finish the last run")
    click(chat, tab, "Approve")
    assert paid(chat) == ["40 dollars"]


def test_the_kept_folder_has_the_code_and_the_settings_and_is_never_replaced(chat):
    exec(listing("copytree"), {"folder": chat.folder})
    kept = {path.name for path in Path("my-chat").rglob("*") if path.is_file()}
    assert kept == {"chat.py", "refund_agent.py", "config.toml"}
    with pytest.raises(FileExistsError):
        exec(listing("copytree"), {"folder": chat.folder})


@pytest.fixture(scope="module")
def agui(lesson_21):
    (lesson_21.folder / "agui.py").write_text(listing("ag_ui_langgraph"), encoding="utf-8")
    command = ["uvicorn", "agui:app", "--host", "{host}", "--port", "{port}"]
    with LocalServer("agui", command, folder=lesson_21.folder) as server:
        yield server


def post(server, thread_id, *texts, **fields):
    """Make one AG-UI run, and return its last event."""
    messages = [{"id": thread_id + text, "role": "user", "content": text} for text in texts]
    body = {"threadId": thread_id, "runId": uuid4().hex, "messages": messages, "state": {}}
    body |= {"tools": [], "context": [], "forwardedProps": {}, **fields}
    response = httpx2.post(server.url, json=body, timeout=60, trust_env=False)
    return json.loads(re.findall(r"(?m)^data: (.*)", response.text)[-1])


def test_the_ag_ui_listing_asks_drops_a_message_pays_once_and_reports_a_refusal(chat, agui):
    thread_id = uuid4().hex
    [question] = post(agui, thread_id, REQUEST)["outcome"]["interrupts"]
    again = post(agui, thread_id, REQUEST, "Wait a moment.")
    assert again["outcome"]["interrupts"] == [question] and paid(chat) == []

    resume = [{"interruptId": question["id"], "status": "resolved", "payload": APPROVE}]
    assert post(agui, thread_id, resume=resume)["type"] == "RUN_FINISHED"
    refused = post(agui, thread_id, resume=resume)
    assert refused["type"] == "RUN_ERROR" and "already answered" in refused["message"]
    assert paid(chat) == ["40 dollars"]
    shown = [text.value for text in chat.open_tab(chat.page, {"thread": thread_id}).text]
    assert REQUEST in shown and "Wait a moment." not in shown
