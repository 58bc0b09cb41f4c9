import pickle
import subprocess
import sys
from secrets import token_hex

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from helpers import new_thread, open_mailbox
from tests.approvals.graphs import chain


def new_address():
    return f"{token_hex(6)}@example.com"


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.text("a가.:=?_ ", max_size=120).map(str.strip), st.text("a가.\n "))
@example("=?utf-8?q?hidden?=", "\n.\nQUIT")
def test_a_mail_arrives_as_it_was_written(subject, body):
    to = new_address()
    open_mailbox().send(to, subject, body + "끝", {"견적서 1.txt": "내용"})
    [mail] = open_mailbox().addressed_to(f" {to.upper()} ")
    assert (mail.subject, mail.body, mail.attachments) == (subject, body + "끝", ["견적서 1.txt"])


def test_mail_is_counted_for_the_thread_that_sent_it():
    graph = chain(send=lambda state: open_mailbox().send("a@example.com", "s", "b"))
    one, other = new_thread("한글\n/"), new_thread()
    for config in (one, one, other):
        graph.invoke({}, config)
    counts = [len(open_mailbox().sent_by(*configs)) for configs in ([one], [other], [one, other])]
    assert counts == [2, 1, 3]


def test_only_a_repeated_key_is_dropped():
    to, key = new_address(), f"열쇠 {token_hex(4)}"
    for body, given_key in [("1", key), ("2", key), ("3", key + "b"), ("4", None), ("5", None)]:
        open_mailbox().send(to, "s", body, key=given_key)
    assert [mail.body for mail in open_mailbox().addressed_to(to)] == ["1", "3", "4", "5"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"to": "a@example.com\nBcc: b@example.com"}, "one mail address"),
        ({"to": "a@example.com, b@example.com"}, "one mail address"),
        ({"subject": "hi\r\nBcc: b@example.com"}, "one line"),
        ({"attachments": {"a\nb": ""}}, "name of an attachment"),
        ({"body": "x" * 10_000_001}, "at most"),
    ],
)
def test_what_could_become_a_header_or_is_too_big_is_refused(changes, words):
    with pytest.raises(ValueError, match=words):
        open_mailbox().send(**{"to": "a@example.com", "subject": "s", "body": "b"} | changes)


def test_a_copy_for_a_worker_sends_but_does_not_pretend_to_read():
    copy, to = pickle.loads(pickle.dumps(open_mailbox())), new_address()
    copy.send(to, "s", "b")
    assert len(open_mailbox().addressed_to(to)) == 1
    with pytest.raises(RuntimeError, match="Only the process"):
        copy.addressed_to(to)


def test_a_mailbox_in_a_file_keeps_mails_and_keys_after_its_process_has_gone(tmp_path):
    file, to = tmp_path / "내 수업" / "mail.sqlite", new_address()
    send = f"open_mailbox(sys.argv[1]).send({to!r}, 's', 'first', key='k')"
    script = f"import os, sys; from helpers import open_mailbox; {send}; os._exit(0)"
    subprocess.run([sys.executable, "-c", script, file], check=True)

    mailbox = open_mailbox(file)
    mailbox.send(to, "s", "repeat", key="k")
    assert [mail.body for mail in mailbox.addressed_to(to)] == ["first"]
    assert mailbox is open_mailbox(str(file)) and not open_mailbox().addressed_to(to)

    mailbox.clear()
    mailbox.send(to, "s", "anew", key="k")
    assert [mail.body for mail in mailbox.addressed_to(to)] == ["anew"]


def test_a_file_that_cannot_hold_mail_is_refused_unchanged(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("my notes", encoding="utf-8")
    for place in notes, tmp_path, notes / "below":
        with pytest.raises(ValueError, match="Mail cannot be kept in"):
            open_mailbox(place)
    assert notes.read_text(encoding="utf-8") == "my notes"
