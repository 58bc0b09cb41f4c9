"""The oldest and the newest Python that `.ci/run` tests."""

import re

from tools.lessons import ROOT

RUN = (ROOT / ".ci/run").read_text(encoding="utf-8")
OLDEST, NEWEST = re.search(r"(?m)^OLDEST=(\S+) NEWEST=(\S+)$", RUN).groups()
