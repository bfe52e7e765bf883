"""The processor time of `gradeserver questions check FILE`, beside that of only importing the engine.

Run it with `python -m benchmarks.checking [FILE...]`. By default it takes every eighth shipped question.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from questions.exchange.files import SHIPPED_FOLDER, question_files

TARGET = 2
REPEATS = 2


def seconds(cache: str, *arguments: str) -> float:
    """Of one run of Python, with its bytecode kept in `cache`."""
    environment = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    files = [Path(name) for name in sys.argv[1:]] or question_files([SHIPPED_FOLDER])[::8]
    check, ratios = ("-m", "gradeserver", "questions", "check"), []
    with tempfile.TemporaryDirectory() as cache:
        seconds(cache, *check, str(files[0]))  # fills the cache
        for file in files:
            # In turn, so that both meet the same load on the machine.
            runs = [
                (seconds(cache, *check, str(file)), seconds(cache, "-c", "import questions.engine"))
                for _ in range(REPEATS)
            ]
            checking, importing = map(min, zip(*runs, strict=True))
            ratios.append(checking / importing)
            print(f"{file.stem:40} check {checking:.2f} s, import {importing:.2f} s: {ratios[-1]:.2f} times")
    within = sum(ratio <= TARGET for ratio in ratios)
    print(f"Median {median(ratios):.2f} times. {within} of {len(ratios)} files take at most {TARGET} times.")


if __name__ == "__main__":
    main()
