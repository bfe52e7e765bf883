from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.db import transaction
from django.utils.text import slugify

from questions.exchange.exporting import file_stem, files_of, newest_versions
from questions.exchange.importing import import_found
from questions.exchange.moodle.writing.moodle_xml import MOST_VARIANTS, USUAL_VARIANTS, export_for_moodle
from questions.management.checking import check_files
from questions.models import Bank

IMPORTED = "Imported questions"


class Command(BaseCommand):
    help = "Check question files, or move a bank in and out as question files or in Moodle's formats."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        paths = "question files, Moodle XML, GIFT, zips or folders"
        check = actions.add_parser("check", help="validate files or folders, without a database")
        check.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=paths)
        load = actions.add_parser("import", help="add files to a bank; a known slug gets a new version")
        load.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=paths)
        load.add_argument("--bank", default=IMPORTED, help="its name; it is made if it is new")
        load.add_argument("--editor", metavar="USERNAME", help="a teacher who may use and edit the bank")
        export = actions.add_parser("export", help="write each question's newest version")
        export.add_argument("folder", type=Path, metavar="DIR")
        export.add_argument("--bank", help="its name; by default every teacher's, or else the shipped one")
        export.add_argument("--format", choices=["yaml", "moodle"], default="yaml")
        export.add_argument(
            "--variants",
            type=int,
            metavar="N",
            help=f"of each question, for Moodle; {USUAL_VARIANTS} by default",
        )

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        try:
            if action == "check":
                check_files(options["paths"])
            elif action == "import":
                self.import_files(options["paths"], options["bank"], options["editor"])
            else:
                self.export_files(options["folder"], options["bank"], options["format"], options["variants"])
        except ValidationError as error:
            raise CommandError(error.messages[0]) from None

    def import_files(self, paths: list[Path], name: str, username: str | None) -> None:
        found = check_files(paths)
        call_command("migrate", verbosity=0)
        editor = get_user_model().objects.filter(username=username).first()
        if username and editor is None:
            raise CommandError(f"--editor: there is no account named {username}.")
        named = Bank.objects.filter(name=name, shipped=False)
        with transaction.atomic():
            bank = (named.filter(editors=editor) if editor else named).order_by("pk").first()
            bank = bank or named.filter(editors=None).first() or Bank.objects.create(name=name)
            if editor:
                bank.editors.add(editor)
            changes = import_found(bank, found, editor)
        for each, change in zip(found, changes, strict=True):
            if change == "changed":
                self.stdout.write(f"{each.slug} was in the bank already, and has a new version.")
        self.stdout.write(f"Imported {len(found)} files into “{bank}”.")

    def export_files(self, folder: Path, name: str | None, file_format: str, variants: int | None) -> None:
        if variants is not None and (file_format != "moodle" or not 1 <= variants <= MOST_VARIANTS):
            raise CommandError(f"--variants goes with --format moodle, and is from 1 to {MOST_VARIANTS}.")
        call_command("migrate", verbosity=0)
        filled = Bank.objects.exclude(questions=None).order_by("pk")
        banks = list(filled.filter(name=name) if name else filled.filter(shipped=False) or filled)
        if not banks:
            raise CommandError(f"No bank{f' named {name}' if name else ''} has any questions.")
        for bank in banks:
            target = folder if len(banks) == 1 else folder / f"{bank.pk}-{slugify(bank.name)}"
            if file_format == "moodle":
                self.export_moodle(bank, target, variants or USUAL_VARIANTS)
            else:
                self.write(target, files_of(versions := newest_versions(bank)))
                self.stdout.write(f"Wrote {len(versions)} files from “{bank}” to {target}.")

    def export_moodle(self, bank: Bank, folder: Path, variants: int) -> None:
        made, name = export_for_moodle(bank, variants), f"{file_stem(bank)}.xml"
        self.write(folder, [(name, made.xml.encode())])
        for each in made.not_carried:
            self.stdout.write(f"Not carried: {each.what}.\n  {', '.join(each.questions)}")
        self.stdout.write(
            f"Wrote {made.variants} variants of {made.questions} questions from “{bank}” to {folder / name}."
        )

    def write(self, folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in files:
                (folder / name).write_bytes(content)
        except OSError as error:
            raise CommandError(f"Can't write to {folder}: {error.strerror}") from error
