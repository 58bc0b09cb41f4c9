"""`InboxPanel`."""

from helpers import InboxPanel
from tests.approvals.graphs import fails, mail_job
from tests.views.screen import buttons, click, html


def test_the_inbox_follows_an_answer_and_drops_its_row_only_on_refresh(store):
    jobs = [mail_job(store, f"mine-<{name}>") for name in ("가", "나")]
    mail_job(store, "a classmate's")
    panel = InboxPanel(jobs[0].graph, store, prefix="mine-")
    assert "2 waiting." in repr(panel) and "&lt;가&gt;" in html(panel)
    buttons(panel)["open"].click()  # the last row
    click(panel, "reject")
    assert "1 waiting." in repr(panel) and "<나> (✓ no longer waiting)" in repr(panel)
    assert [job.log for job in jobs] == [[], ["reject"]]
    click(panel, "refresh")
    assert repr(panel).count("[open]") == 1
    store.close()
    click(panel, "refresh")
    assert "could not be read" in repr(panel)


def test_a_run_that_stopped_after_its_answer_is_listed_and_can_go_on(store):
    job = mail_job(store, before_send=fails(1))
    job.answer("approve")
    panel = InboxPanel(job.graph, store)
    assert "0 waiting. 1 stopped after an answer." in repr(panel)
    click(panel, "open")
    click(panel, "retry")
    assert job.sent == ["job"] and "stopped" not in repr(panel)


def test_a_request_that_cannot_be_answered_is_listed_with_the_reason(store):
    job = mail_job(store)
    job.graph.update_state(job.config, {"author": "minji"})
    assert "It cannot go on. This question is not pending" in repr(InboxPanel(job.graph, store))
