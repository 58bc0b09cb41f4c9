# %% right
def test_each_order_once(build):
    other = {"order": "B-52", "dollars": 120}
    _, payments = run(build, [large, large, other])
    assert payments == [large, other]


# %% right
def test_each_order_once(build):
    other = {"order": "B-52", "dollars": 120}
    _, payments = run(build, [large, large, other])
    assert len(payments) == 2


# %% wrong: uses one key for all orders
def test_each_order_once(build):
    other = {"order": "B-52", "dollars": 120}
    _, payments = run(build, [large, large, other])
    assert len(payments) <= 2


# %% wrong: makes a new key each time
def test_each_order_once(build):
    other = {"order": "B-52", "dollars": 120}
    _, payments = run(build, [large, other])
    assert payments == [large, other]
