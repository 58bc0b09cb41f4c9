def test_each_order_once(build):
    other = {"order": "B-52", "dollars": 120}
    _, payments = run(build, [large, large, other])
    assert payments == [large, other]
