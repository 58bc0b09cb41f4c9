"""Answering a paused run exactly once, and keeping the record. Nothing here needs Jupyter.

Installed alone, this package is `hitl_guard`. `__init__.pyi` lists its public names, and each is
loaded on first use. `check_gate` is in `hitl_guard.testing`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
