"""Change what a question file says, and keep its author's comments and layout wherever it still says the same."""

import json
from collections import OrderedDict
from contextlib import suppress
from io import StringIO
from typing import Any

from questions import engine


def rewrite(source: str, spec: dict[str, Any]) -> str:
    """A file that reads as `spec`, as like `source` as it can be."""
    before = engine.read_spec(source)
    if _same(before, spec):
        return source
    tidy = engine.dump_spec(spec)
    if "#" not in source:
        return tidy
    from ruamel.yaml import YAML  # late, as few processes need it
    from ruamel.yaml.error import YAMLError

    yaml, written = YAML(), StringIO()
    yaml.preserve_quotes, yaml.width = True, 110
    yaml.indent(mapping=2, sequence=4, offset=2)
    # An edit through an alias would change its other uses too, so the engine has the last word.
    with suppress(YAMLError, ValueError, LookupError):
        yaml.dump(_patched(yaml.load(source), before, spec, yaml.load(tidy)), written)
        if _same(engine.read_spec(written.getvalue()), spec):
            return written.getvalue()
    return tidy


def _same(one: Any, other: Any) -> bool:
    return json.dumps(one) == json.dumps(other)  # to `==`, order doesn't matter and 1 is True


def _patched(node: Any, before: Any, after: Any, fresh: Any) -> Any:
    """`node` is `before` with its comments, and `fresh` is `after` in the tidy layout."""
    if _same(before, after):
        return node
    if isinstance(node, OrderedDict) and isinstance(after, dict):
        for key in before.keys() - after.keys():
            del node[key]
        for key in after:
            node[key] = (
                _patched(node[key], before[key], after[key], fresh[key]) if key in before else fresh[key]
            )
            node.move_to_end(key)
        return node
    if isinstance(node, list) and isinstance(after, list):
        for index in reversed(range(len(before))):
            if len(node) > len(after) and before[index] not in after:
                del node[index]
                before = before[:index] + before[index + 1 :]
        for index, kept in enumerate(zip(list(node), before, after, fresh, strict=False)):
            node[index] = _patched(*kept)
        node.extend(fresh[len(node) :])
        return node
    return fresh
