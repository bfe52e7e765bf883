from functools import lru_cache

from django.contrib.staticfiles.storage import StaticFilesStorage


class CachedUrls(StaticFilesStorage):
    """Working out its dozen static addresses was a twentieth of a question page."""

    def __init__(self) -> None:
        super().__init__()
        vars(self)["url"] = lru_cache(1024)(self.url)
