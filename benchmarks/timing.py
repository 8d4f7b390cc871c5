"""The time and peak memory of one job, in a Python process of its own."""

import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import NamedTuple

IN_PYTHON = """
import time
from fln import Project
from timing import open_page
with Project() as project:
    start = time.perf_counter()
    {call}
    print(time.perf_counter() - start)
"""


class Timing(NamedTuple):
    seconds: float
    gigabytes: float


def of_command(arguments: list[str], home: Path) -> Timing:
    """`fln ARGUMENTS`, from the start of Python to its end, or to the explorer's first page."""
    return _measured(["-m", "fln", *arguments], home, serves=arguments[0] == "explore")[0]


def of_call(call: str, home: Path) -> Timing:
    """A statement that uses `project`, without starting Python and importing `Project`."""
    return of_script(["-c", IN_PYTHON.format(call=call)], home)


def of_script(arguments: list[str], home: Path) -> Timing:
    """A script that prints its own seconds."""
    timing, output = _measured(arguments, home)
    return timing._replace(seconds=float(output))


def open_page(url: str) -> None:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
        page.read()


def _measured(arguments: list[str], home: Path, *, serves: bool = False) -> tuple[Timing, str]:
    with tempfile.TemporaryFile("w+") as notes:
        environment, start = os.environ | {"FLN_HOME": str(home)}, time.perf_counter()
        options = {"stdout": subprocess.PIPE, "stderr": notes, "text": True, "cwd": Path(__file__).parent}
        with subprocess.Popen([sys.executable, *arguments], env=environment, **options) as process:
            output = process.stdout.readline() if serves else process.stdout.read()
            if serves and output:
                open_page(re.search(r"http\S+", output)[0])
                process.terminate()
            _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if process.returncode and not (serves and output):
            notes.seek(0)
            raise RuntimeError(f"{arguments} failed:\n{notes.read()}")
        return Timing(seconds, usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)), output
