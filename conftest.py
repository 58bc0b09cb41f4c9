import os
import signal

from tools.lessons import OFFLINE

pytest_plugins = ["tests.databases", "tools.nbval_display"]

os.environ.update(OFFLINE)
# A shell's background job ignores Ctrl-C, and so would each process that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)
