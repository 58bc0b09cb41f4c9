"""Lesson 21's Streamlit chat, as the lesson leaves it, in Chromium."""

import shutil
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest

from helpers import LocalServer, open_mailbox
from tests.browser.lab import PATIENCE_MS, offline_page
from tests.exercises.lesson21.chat import lesson_files

pytestmark = [pytest.mark.browser, pytest.mark.elective]
MARKDOWN = "$5 or $9 **bold** ![](http://pictures.invalid/a.png) <b>b</b> :red[r] 환불"


@pytest.fixture(scope="module")
def lesson_21():
    with lesson_files("LocalServer(", "write_text(last_page") as names, names["server"]:
        yield SimpleNamespace(**names)


@pytest.fixture
def chat(lesson_21):
    lesson_21.mailbox.clear()
    return lesson_21


@pytest.fixture
def tab(browser, chat):
    """`offline_page` fails the test on a request to another host. This adds the web sockets."""
    sockets = []
    with offline_page(browser) as page:
        page.on("websocket", lambda socket: sockets.append(socket.url))
        page.goto(chat.server.url)
        yield page
    assert {urlsplit(url).netloc for url in sockets} == {urlsplit(chat.server.url).netloc}


def sees(tab, text):
    """Wait for this text, and for the end of the rerun that drew it."""
    tab.get_by_text(text).last.wait_for()
    tab.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
    assert tab.get_by_test_id("stException").count() == 0


def say(tab, text):
    tab.get_by_placeholder("Ask for a refund").fill(text)
    tab.get_by_test_id("stChatInputSubmitButton").click()


def ask_for(tab, amount):
    say(tab, f"Refund {amount} dollars on order A17.")
    sees(tab, f"'amount': {amount}}}?")


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def paid(chat):
    return [mail.body for mail in chat.mailbox.addressed_to("bank@example.com")]


def test_the_question_survives_a_reload_and_the_mailed_link_leads_to_it(chat, tab):
    ask_for(tab, 40)
    tab.reload()
    sees(tab, "'amount': 40}?")
    [mail] = chat.mailbox.addressed_to("mina@example.com")
    assert mail.body == tab.url
    tab.goto(mail.body)
    button(tab, "Approve").click()
    sees(tab, "Refunded 40 dollars")
    assert paid(chat) == ["40 dollars"]


def test_a_stale_tab_pays_nothing_and_is_told(chat, tab):
    ask_for(tab, 40)
    other = tab.context.new_page()
    other.goto(tab.url)
    ask_for(other, 4000)
    button(tab, "Approve").click()
    sees(tab, "Your last click did not count. This question was already answered")
    sees(tab, "'amount': 4000}?")
    button(tab, "Reject").click()
    button(tab, "Reject").wait_for(state="detached")
    assert paid(chat) == []


def test_a_double_click_pays_once(chat, tab):
    ask_for(tab, 25)
    button(tab, "Approve").dblclick(delay=80)
    sees(tab, "Refunded 25 dollars")
    say(tab, "Thank you.")  # it waits for the thread, so no click is still under way after it
    tab.get_by_test_id("stChatMessage").nth(3).wait_for()
    assert paid(chat) == ["25 dollars"]


def test_markdown_from_the_user_and_the_model_stays_text(tab):
    say(tab, MARKDOWN)
    tab.get_by_test_id("stChatMessage").nth(1).wait_for()
    say(tab, f'Refund 40 dollars on order "{MARKDOWN}".')
    sees(tab, f"Allow refund with {{'order': '{MARKDOWN}'")
    button(tab, "Approve").click()
    sees(tab, f"Refunded 40 dollars on {MARKDOWN}")
    assert tab.get_by_test_id("stText").first.inner_text() == MARKDOWN
    assert tab.get_by_test_id("stChatMessageContent").locator("img, b, strong, a").count() == 0


def test_the_server_listens_on_loopback_alone(chat):
    listening = [one.laddr for one in psutil.net_connections() if one.status == "LISTEN"]
    assert [ip for ip, port in listening if port == chat.server.port] == ["127.0.0.1"]


def serving(chat, folder, script, bank=""):
    """A server of its own for `script`. `bank` is code to add to the agent's file."""
    shutil.copytree(chat.folder / ".streamlit", folder / ".streamlit")
    (folder / "chat.py").write_text(script, encoding="utf-8")
    (folder / "refund_agent.py").write_text(chat.agent_code + bank, encoding="utf-8")
    return LocalServer("other chat", chat.command, folder=folder)


HELD_BANK = """
def pay(amount, key, pay=pay):
    mailbox.send("arrivals@example.com", "", "")
    while not (HERE / "released").exists():
        time.sleep(0.05)
    pay(amount, key)
"""


@pytest.mark.parametrize(("is_guarded", "payments"), [(True, 1), (False, 2)])
def test_a_second_click_during_the_payment_pays_again_without_the_guard(
    browser, chat, tmp_path, is_guarded, payments
):
    script = chat.page if is_guarded else chat.tied_page
    mailbox = open_mailbox(tmp_path / "mail.sqlite")
    with serving(chat, tmp_path, script, HELD_BANK) as server, offline_page(browser) as tab:

        def wait_for_mails(address, count):
            for _ in range(PATIENCE_MS // 50):
                if len(mailbox.addressed_to(address)) >= count:
                    break
                tab.wait_for_timeout(50)
            assert len(mailbox.addressed_to(address)) == count

        tab.goto(server.url)
        ask_for(tab, 25)
        button(tab, "Approve").click()
        wait_for_mails("arrivals@example.com", 1)
        button(tab, "Approve").click()
        wait_for_mails("arrivals@example.com", payments)
        (tmp_path / "released").touch()
        if is_guarded:  # otherwise the page may be drawn while the other run is halfway
            sees(tab, "Your last click did not count.")
        wait_for_mails("bank@example.com", payments)


FAILS_ONCE = """
def pay(amount, key, pay=pay):
    if not (HERE / "failed").exists():
        (HERE / "failed").touch()
        raise ConnectionError("The bank did not answer.")
    pay(amount, key)
"""


def test_after_the_bank_fails_the_run_can_be_finished_with_no_reload(browser, chat, tmp_path):
    with (
        serving(chat, tmp_path, chat.last_page, FAILS_ONCE) as server,
        offline_page(browser) as tab,
    ):
        tab.goto(server.url)
        ask_for(tab, 25)
        button(tab, "Approve").click()
        sees(tab, "The run failed: The bank did not answer.")
        button(tab, "Finish the last run").click()
        sees(tab, "Refunded 25 dollars")
    assert len(open_mailbox(tmp_path / "mail.sqlite").addressed_to("bank@example.com")) == 1


def test_st_write_draws_a_formula_and_fetches_a_picture(browser, chat, tmp_path):
    script = "import streamlit as st\nst.write('From $5 to 9$ ![](/picture.png)')"
    with serving(chat, tmp_path, script) as server, offline_page(browser) as tab:
        with tab.expect_request(f"{server.url}/picture.png"):
            tab.goto(server.url)
        tab.locator(".katex").wait_for()
        assert "$" not in tab.get_by_test_id("stMarkdown").inner_text()
