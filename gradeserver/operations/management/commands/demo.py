from gradeserver.operations.demo import STUDENT, TEACHER, refuse_real_courses, set_up_demo

from . import serve


class Command(serve.Command):
    help = "Set up a sample course with some graded work, print its logins, and serve it."

    def announce(self, address: str) -> None:
        refuse_real_courses()
        passwords = set_up_demo()
        super().announce(address)
        self.stdout.write(f"teacher: {TEACHER} / {passwords[TEACHER]}")
        self.stdout.write(f"student: {STUDENT} / {passwords[STUDENT]}")
