import pytest

from helpers import run_pytest


def test_each_result_is_reported_with_its_reason_in_the_order_given(capsys):
    @pytest.mark.skipif(True, reason="서버 <없음>")
    def test_skips():
        raise NotImplementedError

    def test_passes(total):
        print("noise")
        assert total == 3

    def test_fails(total):
        assert total == 4

    def test_raises():
        return {}["x"]

    run = run_pytest(test_passes, test_fails, test_raises, test_skips, total=3)
    assert str(run).splitlines() == [
        "pytest: 1 passed, 2 failed, 1 skipped. Exit code 1.",
        "test | result | why",
        "test_passes | PASSED | ",
        "test_fails | FAILED | assert total == 4 (total = 3)",
        "test_raises | FAILED | KeyError: 'x' (in test_raises, at `return {}[\"x\"]`)",
        "test_skips | SKIPPED | 서버 <없음>",
    ]
    assert (run.passed, run.skipped) == (["test_passes"], ["test_skips"])
    assert "서버 &lt;없음&gt;" in run._repr_html_()
    assert capsys.readouterr() == ("", "")


def test_a_run_is_true_only_if_every_test_ran_and_passed(monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "--no-such-option")

    @pytest.mark.parametrize("number", [1, 2])
    def test_passes(number):
        assert number

    @pytest.mark.xfail
    def test_known_bug():
        raise ValueError

    def tset_misspelt():
        raise ValueError

    assert run_pytest(test_passes).passed == ["test_passes[1]", "test_passes[2]"]
    assert run_pytest(test_passes)
    run = run_pytest(test_passes, test_known_bug, tset_misspelt)
    assert (run.exit_code, run.skipped, bool(run)) == (
        0,
        ["test_known_bug", "tset_misspelt"],
        False,
    )


def test_a_failure_quotes_the_whole_assert_that_failed_with_its_values_and_message():
    def test_long():
        paid = [{"order": "찻주전자"}]
        assert paid
        assert paid == [
            1,
            2,
        ], "wrong payments"

    assert run_pytest(test_long).reasons == {
        "test_long": "assert paid == [1, 2] (paid = [{'order': '찻주전자'}]): wrong payments"
    }


def test_a_failure_with_no_source_names_its_function():
    names = {"__name__": "cell"}
    exec("def test_made_from_text(): assert False", names)
    assert "AssertionError (in test_made_from_text)" in str(
        run_pytest(names["test_made_from_text"])
    )


def test_each_case_of_a_parametrized_test_has_its_own_readable_result():
    @pytest.mark.parametrize("word", ["네", "a\\b", pytest.param("x", marks=pytest.mark.skip)])
    def test_word(word, yes):
        assert word == yes

    run = run_pytest(test_word, yes="네")
    assert (run.passed, run.failed) == (["test_word[네]"], ["test_word[a\\b]"])
    assert run.skipped == ["test_word[x]"]


def test_a_test_that_is_allowed_to_fail_earns_nothing_by_passing():
    @pytest.mark.xfail
    def test_cannot_fail():
        pass

    run = run_pytest(test_cannot_fail)
    assert (run.passed, run.skipped, bool(run)) == ([], ["test_cannot_fail"], False)


def test_a_stop_from_outside_ends_the_run_and_reaches_the_caller():
    class Stop(BaseException):
        pass

    ran = []

    @pytest.mark.parametrize("number", [1, 2])
    def test_endless(number):
        ran.append(number)
        raise Stop

    with pytest.raises(Stop):
        run_pytest(test_endless)
    assert ran == [1]


def test_a_missing_fixture_is_named():
    def test_needs(build):
        assert build

    assert "give run_pytest build=" in str(run_pytest(test_needs))


def test_a_test_that_cannot_be_collected_fails_the_run():
    @pytest.mark.parametrize("nmber", [1])
    def test_number(number):
        assert number

    run = run_pytest(test_number)
    assert "uses no argument 'nmber'" in str(run)
    assert run.failed
    assert not run


def test_an_interrupt_reaches_the_caller():
    def test_interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_pytest(test_interrupted)


@pytest.mark.parametrize("tests", [(), (None,), ("def test_a(): pass",), (lambda: 1, lambda: 2)])
def test_what_is_not_a_set_of_named_functions_is_refused(tests):
    with pytest.raises((TypeError, ValueError), match=r"functions themselves|name of its own"):
        run_pytest(*tests)
