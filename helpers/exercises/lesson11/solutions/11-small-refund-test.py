def test_small_refund(build):
    questions, payments = run(build, [small])
    assert questions == 0
    assert payments == [small]
