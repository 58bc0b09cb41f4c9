import os

from tools.lessons import OFFLINE

pytest_plugins = ["tests.databases", "tools.nbval_display"]

os.environ.update(OFFLINE)
