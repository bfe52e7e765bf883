from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import grading.models.courses
import grading.models.fields
import questions.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("questions", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                (
                    "instructions",
                    models.TextField(blank=True, help_text="Markdown, with $maths$.", max_length=20000),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[("homework", "Homework"), ("practice", "Practice"), ("exam", "Exam")],
                        default="homework",
                        max_length=10,
                    ),
                ),
                ("published", models.BooleanField(default=False)),
                (
                    "opens_at",
                    models.DateTimeField(
                        blank=True,
                        null=True,
                        validators=[grading.models.fields.validate_year],
                        verbose_name="opens",
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        blank=True,
                        null=True,
                        validators=[grading.models.fields.validate_year],
                        verbose_name="due",
                    ),
                ),
                (
                    "closes_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="If empty, it closes when due, unless late work earns credit.",
                        null=True,
                        validators=[grading.models.fields.validate_year],
                        verbose_name="closes",
                    ),
                ),
                (
                    "late_credit",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="The percentage that counts of the marks gained after the due time.",
                        validators=[django.core.validators.MaxValueValidator(100)],
                    ),
                ),
                (
                    "time_limit",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Minutes from the student's start.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
                (
                    "counts",
                    models.CharField(
                        blank=True,
                        choices=[("best", "The best try"), ("last", "The last try")],
                        help_text="Usually the best try, and in an exam the last.",
                        max_length=4,
                    ),
                ),
                (
                    "feedback",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("instant", "At once (in an exam, on handing in)"),
                            ("after_close", "When it has closed for everyone"),
                            ("on_release", "On release"),
                        ],
                        help_text="Usually at once, and in an exam on release.",
                        max_length=12,
                    ),
                ),
                (
                    "solutions",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("when_done", "When a question is right, out of tries, or closed for everyone"),
                            ("after_close", "When it has closed for everyone"),
                            ("on_release", "On release"),
                            ("never", "Never"),
                        ],
                        help_text="Usually when done, and in an exam on release.",
                        max_length=12,
                    ),
                ),
                (
                    "release_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Release also waits until it has closed for everyone.",
                        null=True,
                        validators=[grading.models.fields.validate_year],
                        verbose_name="release",
                    ),
                ),
                (
                    "shuffle",
                    models.BooleanField(
                        blank=True,
                        help_text="Usually only in an exam.",
                        null=True,
                        verbose_name="shuffle questions",
                    ),
                ),
                (
                    "access_code",
                    models.CharField(blank=True, help_text="Needed to start, if set.", max_length=100),
                ),
                (
                    "negative_marking",
                    models.BooleanField(
                        default=False,
                        help_text="As in GATE: a wrong single choice costs a third of its marks.",
                    ),
                ),
                (
                    "last_close_at",
                    models.DateTimeField(
                        editable=False, help_text="Counting extensions and extra time.", null=True
                    ),
                ),
                (
                    "stamp",
                    models.BigIntegerField(
                        default=0, editable=False, help_text="New after each such change."
                    ),
                ),
                (
                    "extended",
                    models.BooleanField(
                        default=False, editable=False, help_text="Whether it has any extension."
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="AttemptItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "round",
                    models.PositiveIntegerField(
                        default=0, help_text="Practice deals a question again and again."
                    ),
                ),
                ("tries_used", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Course",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC",
                        help_text="Every date in the course is typed and shown in this zone.",
                        max_length=64,
                        validators=[grading.models.courses.validate_time_zone],
                    ),
                ),
                (
                    "join_code",
                    models.CharField(
                        blank=True,
                        db_index=True,
                        editable=False,
                        help_text="Empty while the join link is off.",
                        max_length=64,
                    ),
                ),
                (
                    "joined",
                    models.PositiveIntegerField(
                        default=0, editable=False, help_text="By the present join link."
                    ),
                ),
                (
                    "sample",
                    models.BooleanField(
                        default=False, editable=False, help_text="Made by `gradeserver demo`."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FeedCounter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("last", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="AssignmentItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "points",
                    models.DecimalField(
                        decimal_places=3,
                        default=Decimal("1"),
                        max_digits=8,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "tries",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=3,
                        help_text="Empty for no limit.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "repair",
                    models.CharField(
                        blank=True,
                        choices=[("full_marks", "Full marks for all"), ("dropped", "Dropped")],
                        max_length=10,
                    ),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="grading.assignment",
                    ),
                ),
                (
                    "correction",
                    models.ForeignKey(
                        blank=True,
                        editable=False,
                        help_text="A copy made to correct it, by a teacher who can't edit its own question.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="questions.question",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignment_items",
                        to="questions.questionversion",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seed", models.BigIntegerField(default=questions.models.new_seed)),
                (
                    "started_at",
                    models.DateTimeField(
                        help_text="Empty if it was only dealt, to print or to override.", null=True
                    ),
                ),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "timed_out",
                    models.BooleanField(
                        default=False, help_text="The clock finished it, so more time reopens it."
                    ),
                ),
                ("excused", models.BooleanField(default=False)),
                (
                    "ends_at",
                    models.DateTimeField(
                        help_text="When the sweep is to hand in a running timed attempt.", null=True
                    ),
                ),
                ("points", grading.models.fields.FractionField(null=True)),
                ("max_points", grading.models.fields.FractionField(default=0)),
                (
                    "answered_at",
                    models.DateTimeField(help_text="Empty until there is a grade or an override.", null=True),
                ),
                (
                    "overridden",
                    models.BooleanField(default=False, help_text="Whether any override is in force."),
                ),
                (
                    "released",
                    models.BooleanField(default=False, help_text="Whether the member may see the total."),
                ),
                (
                    "review_at",
                    models.DateTimeField(help_text="When the clock may next change `released`.", null=True),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises with each change to the total, and on its release."
                    ),
                ),
                (
                    "sequence",
                    models.BigIntegerField(
                        db_index=True, help_text="Its place in the feed of changes.", null=True
                    ),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attempts",
                        to="grading.assignment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="draft",
                        serialize=False,
                        to="grading.attemptitem",
                    ),
                ),
                ("answers", models.JSONField(default=dict, help_text="Each field's latest text.")),
                ("readable", models.JSONField(default=dict, help_text="Each field's last readable text.")),
                ("saved_at", models.DateTimeField()),
                (
                    "on_time",
                    models.JSONField(
                        default=dict, help_text="What was readable when due, if it was saved again later."
                    ),
                ),
                ("on_time_saved_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="attemptitem",
            name="attempt",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="items",
                to="grading.attempt",
            ),
        ),
        migrations.AddField(
            model_name="attemptitem",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="dealt", to="grading.assignmentitem"
            ),
        ),
        migrations.AddField(
            model_name="attemptitem",
            name="variant",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="questions.variant",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="course",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="assignments", to="grading.course"
            ),
        ),
        migrations.CreateModel(
            name="ItemGroup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "pick",
                    models.PositiveSmallIntegerField(
                        default=1, validators=[django.core.validators.MinValueValidator(1)]
                    ),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="groups",
                        to="grading.assignment",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="assignmentitem",
            name="group",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="items",
                to="grading.itemgroup",
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("student", "Student"), ("assistant", "Assistant"), ("teacher", "Teacher")],
                        default="student",
                        max_length=10,
                    ),
                ),
                ("given_name", models.CharField(blank=True, max_length=150)),
                ("family_name", models.CharField(blank=True, max_length=150)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("student_id", models.CharField(blank=True, max_length=100, verbose_name="student ID")),
                (
                    "lms_ids",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        editable=False,
                        help_text="Ids from the class list that a grade import needs.",
                    ),
                ),
                (
                    "time_factor",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("1"),
                        help_text="1.5 gives half as long again in every timed assignment.",
                        max_digits=4,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10),
                        ],
                        verbose_name="extra-time factor",
                    ),
                ),
                (
                    "dropped",
                    models.BooleanField(
                        default=False, help_text="A dropped student keeps their work but can't enter."
                    ),
                ),
                (
                    "locked",
                    models.BooleanField(
                        default=False,
                        editable=False,
                        help_text="A teacher from elsewhere could get into the account, so it needs this course's own link.",
                    ),
                ),
                (
                    "code_guesses",
                    models.PositiveSmallIntegerField(
                        default=0, editable=False, help_text="Wrong access codes in a row."
                    ),
                ),
                ("code_guessed_at", models.DateTimeField(editable=False, null=True)),
                (
                    "seat",
                    models.PositiveIntegerField(
                        editable=False, help_text="Spreads the class evenly over each pool."
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="grading.course",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "member",
            },
        ),
        migrations.CreateModel(
            name="AuditRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audit_records",
                        to="grading.course",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audit_records",
                        to="grading.membership",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "audit trail",
            },
        ),
        migrations.AddField(
            model_name="attempt",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="attempts", to="grading.membership"
            ),
        ),
        migrations.CreateModel(
            name="Override",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "points",
                    models.DecimalField(
                        blank=True,
                        decimal_places=3,
                        help_text="Empty to withdraw an override.",
                        max_digits=10,
                        null=True,
                    ),
                ),
                ("reason", models.CharField(max_length=500)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="overrides",
                        to="grading.attempt",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="grading.assignmentitem",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ProblemReport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(max_length=2000)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("resolved", models.BooleanField(default=False)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="problem_reports",
                        to="grading.attemptitem",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Regrade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("claims", models.PositiveIntegerField(default=0, editable=False)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                (
                    "pinned",
                    models.JSONField(help_text="Assignment item id -> the version id that it had before."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("preparing", "Preparing"),
                            ("previewed", "Previewed"),
                            ("applying", "Applying"),
                            ("applied", "Applied"),
                            ("undone", "Undone"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="preparing",
                        max_length=10,
                    ),
                ),
                ("allow_lower", models.BooleanField(default=False)),
                (
                    "undoing",
                    models.BooleanField(
                        default=False, help_text="While applying: whether it is being taken back."
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "last_attempt",
                    models.BigIntegerField(default=0, help_text="The id that the walk has reached."),
                ),
                ("walked", models.PositiveIntegerField(default=0, help_text="Attempts so far in this walk.")),
                ("raised", models.PositiveIntegerField(default=0)),
                ("lowered", models.PositiveIntegerField(default=0)),
                ("unchanged", models.PositiveIntegerField(default=0)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="regrades",
                        to="grading.assignment",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="questions.questionversion",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RegradeChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("before", grading.models.fields.FractionField()),
                ("after", grading.models.fields.FractionField()),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="grading.attempt"
                    ),
                ),
                (
                    "regrade",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="grading.regrade",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RegradeDraft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "grades",
                    models.PositiveIntegerField(
                        help_text="How many it had. With any more, this draft is stale."
                    ),
                ),
                ("engine_version", models.CharField(max_length=20)),
                ("changes", models.JSONField()),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="grading.attempt"
                    ),
                ),
                (
                    "regrade",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="grading.regrade",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Section",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sections",
                        to="grading.course",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="membership",
            name="sections",
            field=models.ManyToManyField(blank=True, related_name="members", to="grading.section"),
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "days",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Later by this many days, at the same local time.",
                        validators=[django.core.validators.MaxValueValidator(3650)],
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Or a new due time.",
                        null=True,
                        validators=[grading.models.fields.validate_year],
                        verbose_name="due",
                    ),
                ),
                (
                    "extra_minutes",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Added to a timed assignment's clock."
                    ),
                ),
                (
                    "extra_tries",
                    models.PositiveSmallIntegerField(default=0, help_text="Added to each question's tries."),
                ),
                ("reason", models.CharField(blank=True, max_length=500)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extensions",
                        to="grading.assignment",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extensions",
                        to="grading.membership",
                        verbose_name="student",
                    ),
                ),
                (
                    "section",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="extensions",
                        to="grading.section",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("claims", models.PositiveIntegerField(default=0, editable=False)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                (
                    "layout",
                    models.CharField(
                        choices=[
                            ("plain", "Plain, for a spreadsheet"),
                            ("canvas", "Canvas"),
                            ("moodle", "Moodle"),
                            ("blackboard", "Blackboard"),
                            ("brightspace", "Brightspace"),
                        ],
                        default="plain",
                        max_length=12,
                    ),
                ),
                (
                    "file_type",
                    models.CharField(
                        choices=[("csv", "CSV"), ("xlsx", "Excel (xlsx)")], default="csv", max_length=4
                    ),
                ),
                (
                    "headings",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        help_text="Assignment id -> its column's heading in the LMS, or nothing. Empty for every assignment.",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.CharField(
                        choices=[("preparing", "Preparing"), ("ready", "Ready"), ("failed", "Failed")],
                        db_index=True,
                        default="preparing",
                        max_length=10,
                    ),
                ),
                ("students", models.PositiveIntegerField(default=0)),
                ("written", models.PositiveIntegerField(default=0, help_text="Students so far.")),
                ("content", models.BinaryField(default=b"")),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exports",
                        to="grading.course",
                    ),
                ),
                (
                    "section",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="grading.section",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("claims", models.PositiveIntegerField(default=0, editable=False)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("answers", models.JSONField(help_text="Choices are held by the author's option ids.")),
                ("arrived_at", models.DateTimeField()),
                ("idempotency_key", models.CharField(blank=True, max_length=255)),
                (
                    "collected",
                    models.BooleanField(
                        default=False, help_text="A draft, handed in when the attempt ended."
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("graded", "Graded")],
                        default="pending",
                        max_length=7,
                    ),
                ),
                ("awaiting_staff", models.BooleanField(default=False)),
                (
                    "fault",
                    models.TextField(blank=True, help_text="Why the engine couldn't mark it, for staff."),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="grading.attemptitem",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Grade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("first", "Marked"),
                            ("staff", "Marked by staff"),
                            ("regrade", "Regraded"),
                            ("undo", "Regrade undone"),
                        ],
                        max_length=7,
                    ),
                ),
                ("score", grading.models.fields.FractionField()),
                (
                    "wrong_choices",
                    grading.models.fields.FractionField(
                        help_text="The share of the marks that lies on wrong single choices."
                    ),
                ),
                ("fields", models.JSONField()),
                (
                    "staff_fields",
                    models.JSONField(
                        default=list, help_text="Fields marked by staff, which a regrade leaves alone."
                    ),
                ),
                ("engine_version", models.CharField(max_length=20)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="questions.questionversion",
                    ),
                ),
                (
                    "regrade",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="grading.regrade",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="grades",
                        to="grading.submission",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="attemptitem",
            constraint=models.UniqueConstraint(fields=("attempt", "item", "round"), name="dealt_once"),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("ends_at__isnull", False)), fields=["ends_at"], name="attempts_running"
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("review_at__isnull", False)),
                fields=["review_at"],
                name="attempts_to_review",
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(fields=("assignment", "member"), name="one_attempt_each"),
        ),
        migrations.AddConstraint(
            model_name="regradedraft",
            constraint=models.UniqueConstraint(fields=("regrade", "attempt"), name="one_regrade_draft_each"),
        ),
        migrations.AddConstraint(
            model_name="section",
            constraint=models.UniqueConstraint(fields=("course", "name"), name="one_section_per_name"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("course", "user"), name="one_membership_per_course"),
        ),
        migrations.AddConstraint(
            model_name="extension",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("member__isnull", True), ("section__isnull", False)),
                    models.Q(("member__isnull", False), ("section__isnull", True)),
                    _connector="OR",
                ),
                name="extension_for_student_or_section",
                violation_error_message="Choose either a student or a section.",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("state", "pending")), fields=["id"], name="submissions_pending"
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("awaiting_staff", True)), fields=["id"], name="submissions_awaiting_staff"
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                condition=models.Q(("idempotency_key", ""), _negated=True),
                fields=("item", "idempotency_key"),
                name="one_submission_per_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="grade",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "first")), fields=("submission",), name="one_first_grade"
            ),
        ),
    ]
