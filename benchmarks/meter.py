"""What a whole process costs, from its start to its end."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

MB = 10**6
# A child inherits its parent's peak memory, so a small process starts each command and reports on it.
_METER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
count, command = int(sys.argv[1]), sys.argv[2:]
copies = [os.posix_spawnp(command[0], command, os.environ, file_actions=quiet) for _ in range(count)]
(_, status, used), *_ = [os.wait4(copy, 0) for copy in copies]
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


class Meter(NamedTuple):
    """Runs commands in a scratch folder. `settings` are added to their environment."""

    folder: Path
    settings: Mapping[str, str] = {}

    def cost(self, *command: object, copies: int = 1) -> Cost:
        """With bytecode cached, as it is in an installed package."""
        done = subprocess.run(
            [sys.executable, "-S", "-c", _METER, *map(str, [copies, *command])],
            cwd=self.folder,
            env={**os.environ, "PYTHONDONTWRITEBYTECODE": "", **self.settings},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{command} failed: {done.stderr}")
        return Cost(*map(float, done.stdout.split()))

    def python(self, *arguments: object, copies: int = 1) -> Cost:
        return self.cost(sys.executable, "-P", *arguments, copies=copies)

    def suchas(self, *arguments: object, copies: int = 1) -> Cost:
        return self.python("-m", "suchas", *arguments, copies=copies)

    def extract(
        self, *arguments: object, workers: int = 1, output: str = os.devnull, copies: int = 1
    ) -> Cost:
        return self.suchas("extract", *arguments, "--workers", workers, "-o", output, copies=copies)
