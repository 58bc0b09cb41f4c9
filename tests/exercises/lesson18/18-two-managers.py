# %% right
def people_needed(question):
    amount = question.answer.get("amount", question.value["args"]["amount"])
    return 2 if question.answer["decision"] != "reject" and amount > 500 else 1


# %% right: by cases
def people_needed(question):
    match question.answer:
        case {"decision": "approve"} if question.value["args"]["amount"] >= 501:
            return 2
        case {"decision": "edit", "amount": amount} if amount >= 501:
            return 2
    return 1


# %% wrong: proposed 500 dollars
def people_needed(question):
    return 2 if question.value["args"]["amount"] >= 500 else 1


# %% wrong: {'decision': 'reject'}. people_needed returned 2
def people_needed(question):
    return 2 if question.value["args"]["amount"] > 500 else 1


# %% wrong: 'amount': 501}. people_needed returned 1
def people_needed(question):
    is_large = question.value["args"]["amount"] > 500
    return 2 if is_large and question.answer["decision"] != "reject" else 1


# %% wrong: 'amount': 500}. people_needed returned 2
def people_needed(question):
    amount = max(question.answer.get("amount", 0), question.value["args"]["amount"])
    return 2 if question.answer["decision"] != "reject" and amount > 500 else 1


# %% wrong: returned True
def people_needed(question):
    return question.value["args"]["amount"] > 500


# %% wrong: returned None
def people_needed(question):
    if question.value["args"]["amount"] > 500:
        return 2
