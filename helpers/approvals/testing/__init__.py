"""`check_gate`: try an approval graph against the faults that the course teaches.

`checklist` lists the checks, and `checks/` holds them by family. A check reads the
`GraphUnderTest`, and runs `Trial`s on a `Deployment` of it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
