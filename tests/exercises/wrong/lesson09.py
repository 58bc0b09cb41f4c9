WRONG = {
    "09-may-answer": [
        ("reviewer.subject == author", "False", "The author, who is an editor, was let through"),
        ("in earlier)", "in earlier[-1:])", "first of two editors"),
        (" and at != gate", "", "back at his own gate was refused"),
        ("roles.get(gate) not in", "gate in roles and roles[gate] not in", "gate that has no role"),
    ],
    "09-trust-the-token": [
        ('"audience": "press"', '"options": {"verify_aud": False}', "for another audience"),
        ('"issuer": "company-login", ', "", "names another issuer"),
    ],
}
