POST = '@small.post("/refunds/{refund_id}/approve")'
WRONG = {
    "18-open-door": [
        (POST, POST.replace("post", "api_route")[:-1] + ', methods=["GET", "POST"])', "sent GET"),
        ('find(refund_id, user)["author"]', 'refunds[refund_id]["author"]', "junho sent POST"),
        ("HTTPException(404)", "HTTPException(403 if refund else 404)", "was 403"),
        ("HTTPException(404)", 'HTTPException(404, "No" if refund else "?")', "refund exists"),
        ("refunds.get(refund_id, {})", "refunds[refund_id]", "was 500"),
        (
            '== find(refund_id, user)["author"]',
            '!= find(refund_id, user)["approver"]',
            "approved ['r3']",
        ),
    ],
    "18-build-booking": [
        ('"dollars": state["dollars"]}', '"dollars": await quote(state["trip"])}', "must pause"),
        (
            'book(state["trip"], state["dollars"])',
            'book(state["trip"], await quote("x"))',
            "2 times",
        ),
        ("await quote(", "quote(", "called quote with no await"),
        ("await book(", "book(", "called book with no await"),
        (', "stage": "waiting"', "", "During the pause"),
        ('"rejected": END', '"rejected": "buy"', "should book []"),
        ('"approved"', '"yes"', "While book worked"),
        (
            "interrupt(shown, response_schema=Answer)",
            "Answer.model_construct(**interrupt(shown))",
            "must be refused",
        ),
    ],
}
OTHER_STYLES = {
    "18-open-door": [
        ("def answer(", "async def answer("),
        (POST, POST[:-1] + ", status_code=204)"),
        ("HTTPException(404)", 'HTTPException(404, f"You have no refund {refund_id}.")'),
    ],
    "18-build-booking": [("async def ask(", "def ask("), ("get_price", "pricing")],
}
