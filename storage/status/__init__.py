"""How the jobs, the sources and the bot stand."""
