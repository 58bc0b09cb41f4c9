import os

from tools.lessons import OFFLINE

pytest_plugins = ["tools.nbval_display"]

os.environ.update(OFFLINE)
