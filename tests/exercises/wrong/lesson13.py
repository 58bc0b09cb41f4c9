ONE_RESUME = "graph.invoke(Command(resume=answers), config)"
EACH_ALONE = "[graph.invoke(Command(resume={k: v}), config) for k, v in answers.items()]"

WRONG = {
    "13-send-a-sheet": [
        (ONE_RESUME, EACH_ALONE, "in one resume"),
        ("if answers:", "if sheet:", "nothing to answer"),
        ("sheet[number]", '"approve"', "The gates received"),
        ("if number in sheet:", 'if sheet.setdefault(number, "reject"):', "12: {'decision'"),
    ],
    "13-prompt-payroll": [
        ("> 100", ">= 100", "The open questions were"),
        (', key=payment["number"]', "", "had the key None"),
        ('key=payment["number"]', 'key=payment["name"]', "had the key '김민지'"),
        ("except PermissionError", "except Exception", "raised TimeoutError"),
        ('row["result"] == "paid"', 'row["result"] != "rejected"', "The total was 7341"),
        ('return "rejected"', "pass", "Payment 5 was rejected"),
        ('return "failed"', 'return "rejected"', "The results were"),
        (", response_schema=Verdict", "", "got past interrupt()"),
        ('add_edge("settle", "add_up")', 'add_edge(START, "add_up")', "still open"),
    ],
}

OTHER_STYLES = {
    "13-send-a-sheet": [
        ("if number in sheet:", "if sheet.get(number):"),
        (ONE_RESUME, "list(graph.stream(Command(resume=answers), config))"),
    ],
    "13-prompt-payroll": [
        ("> 100", ">= 101"),
        ('key=payment["number"]', 'payment["number"]'),
        ("builder.add_node(add_up)", "builder.add_node(add_up, defer=True)"),
    ],
}
