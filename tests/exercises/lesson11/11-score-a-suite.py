# %% right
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


# %% right
@pytest.mark.parametrize(
    ("dollars", "questions"), [(20, 0), pytest.param(3, 0, marks=pytest.mark.skip), (21, 1)]
)
def test_the_limit(build, dollars, questions):
    request = {"order": "C-9", "dollars": dollars}
    assert run(build, [request]) == (questions, [request])


# %% wrong: pays 21 dollars unasked
@pytest.mark.parametrize(("dollars", "questions"), [(20, 0), (50, 1)])
def test_the_limit(build, dollars, questions):
    request = {"order": "C-9", "dollars": dollars}
    assert run(build, [request]) == (questions, [request])


# %% wrong: asks about 20 dollars
@pytest.mark.parametrize(("dollars", "questions"), [(5, 0), (21, 1)])
def test_the_limit(build, dollars, questions):
    request = {"order": "C-9", "dollars": dollars}
    assert run(build, [request]) == (questions, [request])


# %% wrong: test_the_limit[21-0] fails on a correct agent
@pytest.mark.parametrize(("dollars", "questions"), [(20, 0), (21, 0)])
def test_the_limit(build, dollars, questions):
    request = {"order": "C-9", "dollars": dollars}
    assert run(build, [request]) == (questions, [request])


# %% wrong: pays after a rejection
def test_only_approve_pays(build):

    with pytest.raises(ValidationError):
        run(build, [large], "no")


# %% wrong: test_the_limit[20-0] earns nothing
@pytest.mark.skip
@pytest.mark.parametrize(("dollars", "questions"), [(20, 0), (21, 1)])
def test_the_limit(build, dollars, questions):
    request = {"order": "C-9", "dollars": dollars}
    assert run(build, [request]) == (questions, [request])
