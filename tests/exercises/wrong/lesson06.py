WRONG = {
    "06-small-bills": [
        ("<= 20", "< 20", "20) waited"),
        (' and args["to"] == "hosting@example.com"', "", "pay('team@example.com', 5) ran unasked"),
        ("return True", 'return name in ["pay", "send_email", "delete_file"]', "restart_server()"),
        ('name == "read_file"', 'name.startswith("read")', "read_and_erase"),
    ],
    "06-audit-a-log": [
        ('unused.remove(line["action"])', "pass", "one approval and two payments"),
        ('== "approved"', '!= "executed"', "nobody approved"),
        ('== "approved"', '== "approved" and line["by"] == "reviewer"', "a rule approved"),
        ("found.append(line)", 'found.append(line["action"])', "whole 'executed' lines"),
    ],
    "06-stay-in-the-folder": [
        ("not target.is_relative_to(folder)", '".." in path', "A full path"),
        ("(folder / path).resolve()", "folder / path", "'../salaries.txt' was let through"),
        ("not target.is_relative_to(folder)", "target.parent != folder", "inside the folder"),
    ],
}
