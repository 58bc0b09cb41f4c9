PAYLOAD = '{"to": state["mail"]["to"], "body": state["mail"]["body"]}'
ASKING = "interrupt(payload, response_schema=Review)"

WRONG = {
    "16-honest-payload": [
        ('!= "summary"', 'in ("to", "body")', "the argument 'bcc'"),
        ('!= "summary"', 'not in "summary"', "the argument 'sum'"),
        ('name != "summary"', "True", "should not be shown"),
        ("spelt_out(text)", "spelt_out(text[:5000])", "must see all of it"),
        ("spelt_out(text)", "text", r"'Pay \u202e91\u202c.'"),
        ("spelt_out(text)", r'spelt_out(text.replace("\u202e", ""))', "'Pay 91[U+202C].'"),
        ("spelt_out(text)", "spelt_out(text.lower())", "'hello.'"),
        ("payload = {}", 'payload = {}\n    arguments.pop("summary", "")', "changed the arguments"),
    ],
    "16-no-means-no": [
        ('to in state["contacts"] and ', "", "not one of the contacts"),
        ('to in state["contacts"]', 'to in str(state["contacts"])', "'ina@hanbit.example'"),
        (' and to not in state["refused"]', "", "'joon@hanbit.example', although a mail"),
        ('state["refused"] + [', "[", "'mina@hanbit.example', although a mail"),
        ('return "fetch"\n', "return END\n", "did not ask about mail 3"),
        ('("send", "fetch")', '("send", END)', "did not ask about mail 2"),
        (PAYLOAD, 'state["mail"]', "the model's summary"),
        (PAYLOAD, 'state["mail"]["body"]', "does not show that address"),
        ('state["mail"]["body"]}', 'state["mail"]["body"][:200]}', "whole of a long body"),
        ('state["mail"]["body"])', 'state["mail"]["body"][:200])', "not the one approved"),
        ('return "fetch" if', 'return "send" if', "but the graph delivered"),
        (ASKING, "Review(**interrupt(payload))", "a good one was refused too"),
        (ASKING, "Review.model_construct(**interrupt(payload))", "The gate accepted"),
    ],
}

OTHER_STYLES = {
    "16-honest-payload": [
        ("return payload", "return dict(sorted(payload.items()))"),
    ],
    "16-no-means-no": [
        (PAYLOAD, """f"To {state['mail']['to']}: {state['mail']['body']}\""""),
        ('deliver(state["mail"]["to"], state', 'deliver(to=state["mail"]["to"], body=state'),
    ],
}
