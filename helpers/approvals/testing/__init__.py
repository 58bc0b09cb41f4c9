"""`check_gate`: try an approval graph against the faults that the course teaches.

`checklist` lists the checks, and each `*_checks` module holds one family of them. A check reads
the `GraphUnderTest`, and runs `Trial`s on a `Deployment` of it.
"""
