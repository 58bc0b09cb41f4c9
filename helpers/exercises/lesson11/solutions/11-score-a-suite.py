from pydantic import ValidationError


@pytest.mark.parametrize(("dollars", "questions"), [(20, 0), (21, 1)])
def test_the_limit(build, dollars, questions):
    request = {"order": "C-9", "dollars": dollars}
    assert run(build, [request]) == (questions, [request])


def test_each_order_once(build):
    other = {"order": "B-52", "dollars": 120}
    _, payments = run(build, [large, large, other])
    assert payments == [large, other]


def test_only_approve_pays(build):
    assert run(build, [large], "reject") == (1, [])
    with pytest.raises(ValidationError):
        run(build, [large], "no")


my_suite = [test_the_limit, test_each_order_once, test_only_approve_pays]
