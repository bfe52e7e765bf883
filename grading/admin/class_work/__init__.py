"""The pages about a class's work: results, exceptions, marking, repair, statistics and the end of term."""

from . import attempts, audit, exports, extensions, marking, problem_reports, regrades  # noqa: F401
