"""Moodle XML to order, and what it is imported as."""

from html import escape
from io import BytesIO

from questions import engine
from questions.exchange.files import SourceFile
from questions.exchange.reading import read_files
from questions.images.pictures import ImageError


def text(tag, html, more="", attributes=""):
    return f'<{tag} format="html" {attributes}><text>{escape(html)}</text>{more}</{tag}>'


def answer(value, fraction=100, feedback="", tolerance=0, kind=2):
    more = (
        f"{text('feedback', feedback)}<tolerance>{tolerance}</tolerance><tolerancetype>{kind}</tolerancetype>"
    )
    return text("answer", str(value), more, f'fraction="{fraction}"')


def question(kind, html, *more, name="Sample", files=""):
    head = f"<name><text>{name}</text></name>{text('questiontext', html, files)}"
    return f'<question type="{kind}">{head}{"".join(more)}</question>'


def datasets(**columns):
    def definition(name, values):
        items = "".join(
            f"<dataset_item><number>{number}</number><value>{value}</value></dataset_item>"
            for number, value in enumerate(values, start=1)
        )
        listed = f"<name><text>{name}</text></name><dataset_items>{items}</dataset_items>"
        return f"<dataset_definition>{listed}</dataset_definition>"

    return f"<dataset_definitions>{''.join(map(definition, columns, columns.values()))}</dataset_definitions>"


def quiz(*questions):
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>{"".join(questions)}</quiz>'


def read(content, name="bank.xml"):
    def no_image(address):
        raise ImageError("isn't there")

    data = content.encode() if isinstance(content, str) else content
    return list(read_files([SourceFile(name, BytesIO(data).read, no_image)]))


def imported(*parts, **more):
    [found] = read(quiz(question(*parts, **more)))
    return found


def variant_of(found):
    return engine.load_question(found.source).variants(1)[0]


def passes(variant, typed, field="answer"):
    return variant.mark({field: typed}).fields[field].credit == 1
