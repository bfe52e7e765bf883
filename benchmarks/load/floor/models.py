from django.db import models


class Key(models.Model):
    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return self.digest


class Row(models.Model):
    key = models.ForeignKey(Key, on_delete=models.CASCADE)
    answers = models.JSONField()

    def __str__(self) -> str:
        return str(self.answers)
