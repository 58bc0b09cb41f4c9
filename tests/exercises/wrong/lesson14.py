CHARGE = "charge(city).result()"
CALL = 'return subagent.invoke(request)["messages"][-1].text'
SENDS = 'return [Send("tools", [call]) for call in calls]'
ONCE_A_CITY = """seen = []

    def charge(city):
        if city not in seen:
            seen.append(city)
            charge_fee(city)
        return task(lambda: None)()"""
AFTERWARDS = """said = subagent.invoke(request)["messages"][-1].text
        charge_fee(city)
        return said"""
SWALLOWED = f"""try:
            {CALL}
        except Exception:
            return "It failed." """
DECLINE_IGNORED = f"""try:
            {CHARGE}
        except PermissionError:
            pass"""
REQUEST = '\n        request = {"messages": f"Book a hotel in {city}."}\n        '

WRONG = {
    "14-one-fee": [
        (CHARGE, "charge_fee(city)", "two questions about 부산. The fees were ['부산', '부산', "),
        ("@task\n    def charge(city):\n        charge_fee(city)", ONCE_A_CITY, "booked again"),
        (CHARGE + REQUEST + CALL, REQUEST + AFTERWARDS, "before the fee was charged"),
        (CHARGE, DECLINE_IGNORED, "raised an error, but the specialist started"),
        (CALL, SWALLOWED, "but she saw []"),
        ("[-1].text", "[0].text", "return its last words"),
    ],
    "14-asking-agent": [
        (SENDS, 'return "tools"', "three of them ask"),
        ('"messages"], all_tools)', '"messages"], tools)', "was offered the tools"),
        ('builder.add_edge("tools", "model")', "", "had spoken 1 time"),
        ('pattern=r"\\S"', "min_length=1", "' \\n'} got past"),
        ('extra="forbid", ', "", "'nights': 3} got past"),
        ("Reply).text", "Reply)", "The model heard the results"),
        ("return END", 'return Send("model", state)', "asked to speak again"),
    ],
}

OTHER_STYLES = {
    "14-one-fee": [(CHARGE, "task(charge_fee)(city).result()")],
    "14-asking-agent": [
        ("tools + [ask_traveller]", "[ask_traveller, *tools]"),
        ('pattern=r"\\S"', 'min_length=1, pattern=r"[^\\s]"'),
        ("@tool\n", ""),
    ],
}
