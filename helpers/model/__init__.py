"""The scripted endpoint, and the switch to a real one."""
