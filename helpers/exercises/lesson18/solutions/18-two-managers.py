def people_needed(question):
    if question.answer["decision"] == "reject":
        return 1
    amount = question.value["args"]["amount"]
    if question.answer["decision"] == "edit":
        amount = question.answer["amount"]
    if amount > 500:
        return 2
    return 1
