import pytest

from helpers.model.arguments import fill

REFUND = {
    "properties": {"order": {"type": "string"}, "amount": {"type": "integer"}},
    "required": ["order", "amount"],
}


@pytest.mark.parametrize(
    ("sentence", "order"),
    [
        ("Refund 40 dollars", "no clue"),
        ("Refund $40", "no clue"),
        ("40원 환불", "no clue"),
        ("Refund 40 dollars on 17", "17"),
        ("Refund 40 dollars on order 40", "40"),
        ('Refund 40 dollars on order ""', ""),
    ],
)
def test_an_id_is_never_made_from_the_amount_and_a_blank_one_stays_blank(sentence, order):
    assert fill(REFUND, sentence, "no clue") == {"order": order, "amount": 40}
