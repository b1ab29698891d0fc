"""The tasks that nothing is fitted or tuned on. To keep them so, look only at their means."""

from pathlib import Path

from benchmarks.protocol import Setting
from benchmarks.suites import scores_in

TASKS = Path(__file__).with_name("blind_tasks")
SUITES = ("everyday", "lines", "reports", "listings", "json")


def tables(_: Setting) -> str:
    return scores_in(TASKS, SUITES)
