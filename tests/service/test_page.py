"""A person's path through the page of lesson 18's service, in Chromium."""

import pytest

from tests.browser.lab import button, chromium, offline_page, shows

pytestmark = [pytest.mark.elective, pytest.mark.browser]

MARKUP = '<img src=x onerror="document.title=1"><b>주전자</b> &amp; </dd><script>1</script>'


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, desk):
    errors = []
    with offline_page(browser, 1366, 768) as opened:
        opened.on("pageerror", lambda error: errors.append(error))
        opened.goto(f"{desk.server.url}/page/")
        yield opened
    assert errors == []


def sign_in(page, token):
    page.get_by_label("Your token").fill(token)
    button(page, "Show my refunds").click()


def test_a_person_sees_a_request_approves_it_and_watches_the_run_end(desk, page, tmp_path):
    (refund, _), (other, _) = desk.submit("<i>minji</i>", reason=MARKUP), desk.submit()
    desk.submit(approver="junho")
    desk.closed.touch()
    sign_in(page, f" {desk.token('sora')} ")
    shows(page, "Waiting: 2")
    first, second = page.locator("article").all()
    assert first.locator("dd").all_inner_texts() == ["<i>minji</i>", "sora", "40", MARKUP]
    assert page.locator("dd *").count() == 0 and page.title() == "Refunds"

    button(first, "approve").dblclick()
    shows(first, "the run is going on")
    assert desk.payments() == {}
    desk.closed.unlink()
    shows(first, "It is paid. The run has ended.")
    shows(first, "Accepted.")
    assert desk.waiting() == [other]
    page.screenshot(path=tmp_path / "page.png")

    button(second, "reject").click()
    shows(second, "It is rejected.")
    assert desk.payments() == {refund: 1}


def test_a_refusal_is_shown_as_text_and_leaves_the_buttons(desk, page):
    for token, words in ("토큰", "That is not a token."), ("a.b.c", "not a well-formed token"):
        sign_in(page, token)
        shows(page, words)
    desk.submit("<u>ara</u>", approver="dana")
    sign_in(page, desk.token("<u>ara</u>"))
    button(page, "approve").click()
    shows(page, "<u>ara</u> is the author of this request")
    assert button(page, "reject").is_enabled()
