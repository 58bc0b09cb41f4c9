"""A person's path through the page of lesson 18's service, in Chromium."""

import re
from contextlib import contextmanager

import pytest

from helpers import LocalServer, export_service
from tests.browser.lab import button, chromium, offline_page, shows
from tests.service.desk import NO, YES, Desk

pytestmark = [pytest.mark.elective, pytest.mark.browser]

MARKUP = '<img src=x onerror="document.title=1"><b>주전자</b> &amp; </dd><script>1</script>'
REASON = f"{MARKUP}\n👩\u200d👩\u200d👧 نمی\u200cخواهم"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@contextmanager
def opened(browser, address):
    errors = []
    with offline_page(browser, 1366, 768) as page:
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        yield page
    assert errors == []


@pytest.fixture
def desk(tmp_path):
    with Desk(tmp_path) as running:
        yield running


@pytest.fixture
def page(browser, desk):
    with opened(browser, desk.server.url) as page:
        yield page


def sign_in(page, token):
    page.get_by_label("Your token").fill(token)
    button(page, "Sign in").click()


def card(page, refund):
    return page.locator("article", has_text=f"for order {refund.order}")


def counts(page, waiting, unpaid):
    shows(page, f"Waiting: {waiting}. Approved and not paid yet: {unpaid}.")


def test_the_readme_alone_leads_from_a_new_folder_to_a_paid_refund(browser, tmp_path):
    folder = tmp_path / "환불 service"
    export_service(folder)
    readme = (folder / "README.md").read_text(encoding="utf-8")
    command = [*re.search(r"```bash\n(.+)", readme)[1].split(), "--port", "{port}"]
    with LocalServer("alone", command, folder=folder, ready="running on", patience=600) as server:
        with opened(browser, re.search(r"running on (\S+)", server.log)[1]) as page:
            for step in re.findall(r"(?m)^\d\. (.+)", readme):
                for label, text in re.findall(r'Under "(.+?)", type `(.+?)`', step):
                    page.get_by_label(label).fill(text)
                for name in re.findall(r"\*\*(.+?)\*\*", step):
                    button(page, name).click()
                    if name == "Submit":
                        counts(page, 1, 0)
            shows(page.locator("#finished"), "Paid.")
            counts(page, 0, 0)
        assert "Traceback" not in server.log
    assert (folder / "dev-data" / "bank.jsonl").read_text().count('"paid": true') == 1
    installed = {path.name.partition("-")[0] for path in folder.glob(".venv/**/*.dist-info")}
    assert "hitl_guard" in installed and not installed & {"hitl_course", "ipykernel"}


def test_a_manager_approves_edits_and_rejects_and_the_count_stays_true(desk, page, tmp_path):
    approved, edited = desk.submit("<i>minji</i>", reason=REASON), desk.submit()
    sign_in(page, f" {desk.token('sora')} ")
    counts(page, 2, 0)
    assert card(page, approved).locator(".reason").text_content() == REASON
    assert page.locator("dd *, i").count() == 0 and page.title() == "Refund desk"

    card(page, edited).get_by_label("New amount").fill("2.5")
    rejected, elsewhere = desk.submit(), desk.submit()
    counts(page, 4, 0)
    desk.send("dana", "POST", elsewhere.answer, NO)
    counts(page, 3, 0)
    assert button(card(page, edited), "Approve").is_disabled()  # what was typed is still there
    button(card(page, edited), "Approve the new amount").click()
    shows(page, "in whole dollars")
    card(page, edited).get_by_label("New amount").fill("25")
    button(card(page, edited), "Approve the new amount").click()
    shows(card(page, edited), "The agent proposed 40 dollars.")
    counts(page, 2, 0)

    desk.bank.plan(*["down"] * 100)
    button(card(page, approved), "Approve").dblclick()
    shows(card(page, approved), "The last attempt failed.")
    page.reload()
    counts(page, 1, 1)
    shows(card(page, approved), "Approved, and not paid yet.")
    page.screenshot(path=tmp_path / "page.png", full_page=True)

    card(page, rejected).get_by_label("Why you reject it").fill("영수증 없음")
    button(card(page, rejected), "Reject").click()
    shows(card(page, rejected), "Answered by sora. 영수증 없음")
    shows(page, "You rejected it.")
    desk.server.kill()
    shows(page, "This list may be out of date.")
    desk.bank.plan()
    desk.server.start()
    counts(page, 0, 0)
    assert {one.order: one.amount for one in desk.bank.paid} == {"A-1": 40, "A-2": 25}


def test_a_refusal_is_shown_as_text_and_loses_nothing(desk, page):
    for token, words in ("토큰", "That is not a token."), ("a.b.c", "not a well-formed token"):
        sign_in(page, token)
        shows(page, words)
    sign_in(page, desk.token("<u>ara</u>", roles=["manager"]))
    page.get_by_label("Message to the agent").fill("Refund order A-1, 40 dollars.")
    page.get_by_label("Reason").fill("19\u202e")
    button(page, "Submit").click()
    shows(page, "invisible character U+202E")
    page.get_by_label("Reason").fill(REASON)
    button(page, "Submit").dblclick(delay=30)
    button(page, "Approve").click()
    shows(page, "<u>ara</u> is the author of this request")
    assert button(page, "Reject").is_enabled()
    assert [one["reason"] for one in desk.send("sora", "GET", "/requests").json()] == [REASON]


def test_a_page_that_may_not_watch_still_gets_its_list(desk, page):
    refund = desk.submit()
    full = {"status": 503, "headers": {"Retry-After": "1"}, "json": {"detail": "Too many."}}
    page.route("**/events", lambda route: route.fulfill(**full))
    sign_in(page, desk.token("sora"))
    counts(page, 1, 0)
    desk.send("dana", "POST", refund.answer, YES)
    counts(page, 0, 0)


def set_hidden(page, hidden):
    """Without a window, Chromium takes every tab for a visible one."""
    script = """value => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(script, hidden)


def test_more_tabs_than_the_browser_has_connections_can_still_answer(desk, page):
    refund, tabs = desk.submit(), [page]
    sign_in(page, desk.token("sora"))
    counts(page, 1, 0)
    for _ in range(6):
        set_hidden(tabs[-1], True)
        tabs.append(page.context.new_page())
        tabs[-1].goto(desk.server.url)
        sign_in(tabs[-1], desk.token("sora"))
        counts(tabs[-1], 1, 0)
    button(tabs[-1], "Approve").click()
    counts(tabs[-1], 0, 0)
    set_hidden(page, False)
    counts(page, 0, 0)
    shows(card(page, refund), "Paid.")


def test_a_request_that_led_to_no_refund_says_so(desk, page):
    sign_in(page, desk.token("minji"))
    page.get_by_label("Message to the agent").fill("Hello.")
    button(page, "Submit").click()
    for place in "#submitted", "#finished":
        shows(page.locator(place), "No refund was proposed.")
