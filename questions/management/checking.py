"""`gradeserver questions check`. It imports nothing of the site, which takes longer to load than a file to check."""

import sys
from pathlib import Path

from django.core.exceptions import ValidationError

from questions import engine
from questions.engine.limits import POOL_SIZE
from questions.exchange.files import files_on_disk
from questions.exchange.reading import Fault, Found, Skipped, read_files


def check_files(paths: list[Path]) -> list[Found]:
    """Report on every question. Raises `ValidationError` for a faulty question file, or if nothing can be taken."""
    found, faults, skipped = [], 0, 0
    for each in read_files(files_on_disk(paths)):
        if isinstance(each, Skipped):
            skipped += 1
            print(each)
        elif fault := each if isinstance(each, Fault) else _survey(each):
            faults += 1
            print(*fault.lines, sep="\n", file=sys.stderr)
        elif isinstance(each, Found):
            found.append(each)
    if faults:
        raise ValidationError(f"{faults} of {faults + len(found)} files were refused.")
    if not found:
        raise ValidationError(f"There are no questions to take in {', '.join(map(str, paths))}.")
    if skipped:
        print(f"Taken: {len(found)}. Skipped: {skipped}.")
    return found


def _survey(found: Found) -> Fault | None:
    try:
        survey = engine.load_question(found.source).survey(POOL_SIZE, seed=1)
    except engine.QuestionError as error:
        return Fault.of(found.file, found.source, error)
    name = f"{found.file}: “{found.title}”" if found.converted else found.file
    print(f"{name}: {len(survey.variants)} fair of {survey.candidates} candidate variants")
    for note in found.notes:
        print(f"  changed: {note}")
    for reason, count in survey.removed.items():
        print(f"  removed {count}: {reason}")
    for warning in survey.warnings:
        print(f"  warning: {warning}")
    return None
