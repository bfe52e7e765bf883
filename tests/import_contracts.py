"""Our own contracts for import-linter."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp
from importlinter import Contract, ContractCheck, fields, output


class NoCycles(Contract):
    """No module imports itself through others. Imports inside functions count, and so do those only for types.

    import-linter's own `acyclic_siblings` is about packages, and this is about modules.
    """

    def check(self, graph, verbose):
        # The graph that is given leaves out imports under TYPE_CHECKING, as the layers allow those.
        graph = grimp.build_graph(*self.session_options["root_packages"], cache_dir=None)
        importers = {module: graph.find_modules_that_directly_import(module) for module in graph.modules}
        try:
            TopologicalSorter(importers).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"cycle": error.args[1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check):
        output.print_error(" -> ".join(check.metadata["cycle"]))


class SmallPackages(Contract):
    """No package has more than `most` modules of its own, apart from `__init__.py` and migrations."""

    most = fields.IntegerField()

    def check(self, graph, verbose):
        files = (file for root in self.session_options["root_packages"] for file in Path(root).rglob("*.py"))
        counts = Counter(file.parent for file in files if file.stem != "__init__")
        crowded = [each for each, count in counts.items() if count > self.most and each.name != "migrations"]
        return ContractCheck(kept=not crowded, metadata={"crowded": crowded})

    def render_broken_contract(self, check):
        for package in check.metadata["crowded"]:
            output.print_error(f"{package} has over {self.most} modules. Group some by subject.")
