def invoice_payload(mail):
    return {
        "account": mail["account"]["address"],
        "to": mail["to"],
        "subject": mail["subject"],
        "body": mail["body"],
        "attachments": [path.name for path in mail["attachments"]],
    }
