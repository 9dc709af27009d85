"""The translations. `make translations` brings each file up to date with the source; `CODE=de` starts a new one."""
