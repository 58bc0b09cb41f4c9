"""The lessons' buttons, clicked with a real mouse in JupyterLab."""

import pytest

from tests.browser.lab import button, card, shows

pytestmark = pytest.mark.browser


def output_of(cell):
    return cell.locator(".jp-OutputArea")


def test_revise_in_korean_then_approve_and_on_another_thread_reject(lesson):
    lab = lesson(3)
    assert lab.run_all() == []
    panel = lab.cell("ReviewPanel(graph")
    button(card(panel, 1), "revise").click()
    shows(card(panel, 1), "a revision needs feedback")

    card(panel, 1).get_by_label("feedback").press_sequentially("사과하는 문장을 넣어 주세요")
    button(card(panel, 1), "revise").click()
    shows(card(panel, 2), "불편을 드려 죄송합니다.")
    shows(card(panel, 1), "사과하는 문장을 넣어 주세요")
    button(card(panel, 2), "approve").click()
    shows(panel, "Finished.")
    sent = output_of(lab.rerun("mailbox.sent_by(panel_job)"))
    shows(sent, "Mailbox: 1 mail")
    assert "불편을 드려 죄송합니다." in sent.inner_text()

    panel = lab.rerun("ReviewPanel(graph")
    button(panel, "reject").click()
    shows(panel, "Finished.")
    shows(output_of(lab.rerun("mailbox.sent_by(panel_job)")), "Mailbox: 0 mails")


def test_a_syllable_that_is_still_being_composed_is_sent_whole(lesson, page):
    lab = lesson(3)
    assert lab.run_all() == []
    panel = lab.cell("ReviewPanel(graph")
    panel.get_by_label("feedback").press_sequentially("더 짧")
    keyboard = page.context.new_cdp_session(page)
    for typed in ("ㄱ", "게"):
        keyboard.send(
            "Input.imeSetComposition", {"text": typed, "selectionStart": 1, "selectionEnd": 1}
        )
    button(panel, "revise").click()
    shows(card(panel, 1), '"feedback": "더 짧게"')


@pytest.mark.parametrize("gap_ms", [0, 150])
def test_a_double_click_on_stage_one_leaves_stage_two_unanswered(gap_ms, lesson, page):
    lab = lesson(4)
    assert lab.run_all() == []
    panel = lab.cell("ReviewPanel(graph")
    button(panel, "approve").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        if gap_ms:
            page.wait_for_timeout(gap_ms)
    shows(card(panel, 2), "Question 2: waiting for you")

    # The kernel takes its messages in order, so it has handled both clicks before this.
    stages = "[q.value['stage'] for q in graph.get_state(panel_job).interrupts]"
    assert lab.evaluate(f"{stages}, len(mailbox.sent_by(panel_job))") == "(['publish'], 0)"
    button(card(panel, 2), "approve").click()
    shows(panel, "Finished.")
    assert lab.evaluate("len(mailbox.sent_by(panel_job))") == "1"


def test_tokens_appear_one_after_another_after_a_click(lesson):
    lab = lesson(5)
    assert lab.run_all() == []
    cell = lab.cell("on_part=view")
    lab.record_stream(cell)
    button(cell, "revise").click()
    shows(cell, "Question 2: waiting for you")

    draft = lab.evaluate("graph.get_state(panel_job).values['draft'].split()[-1]").strip("'")
    *growing, whole = lab.recorded_stream()
    assert len(growing) >= 3 and whole.endswith(draft)
    assert all(whole.startswith(text) for text in growing)


def test_the_inbox_is_still_there_after_a_restart_of_the_kernel(lesson):
    """Follows the four steps under "Restart the kernel yourself"."""
    lab = lesson(7)
    assert lab.run_all() == []
    desk = lab.cell("InboxPanel(graph")
    button(desk, "open").first.click()
    button(desk, "approve").click()
    shows(desk, "Finished.")
    button(desk, "refresh").click()
    shows(desk, "2 waiting.")

    lab.restart()
    assert "NameError" in lab.evaluate("graph")
    for number in range(5):
        lab.rerun("# Setup", number)
    desk = lab.rerun("InboxPanel(graph")
    shows(desk, "2 waiting.")
    assert "사무용 의자" not in output_of(desk).inner_text()
    lab.command("notebook:run-all-below")
    assert lab.complaints() == []


def test_the_second_of_two_panels_is_told_the_decision_that_stands(lesson):
    lab = lesson(8)
    assert lab.run_all() == []
    cell = lab.cell("shared_job, _")
    button(card(cell, 1), "approve").click()
    shows(cell, "Finished.")
    button(card(cell, 2), "reject").click()
    shows(card(cell, 2), "already answered")
    assert "approve" in card(cell, 2).get_by_text("already answered").inner_text()
    assert lab.evaluate("len(mailbox.sent_by(shared_job))") == "1"


def test_the_author_is_refused(lesson):
    lab = lesson(9)
    assert lab.run_all() == []
    panel = lab.cell("reviewer=me")
    button(panel, "approve").click()
    shows(panel, "minji is the author")
    assert button(panel, "approve").is_enabled()


def test_an_edited_tool_call_runs_with_the_edit(lesson):
    lab = lesson(10)
    assert lab.run_all() == []
    panel = lab.rerun("ReviewPanel(agent, panel_job)")
    panel.get_by_label("amount").fill("40")
    button(panel, "edit").click()
    shows(panel, "Finished.")
    assert lab.evaluate("ran") == "['refund 40']"
