"""A contract for import-linter. Its own `acyclic_siblings` is about packages, and this one is about modules."""

from graphlib import CycleError, TopologicalSorter

import grimp
from importlinter import Contract, ContractCheck, output


class NoCycles(Contract):
    """No module imports itself through others. Imports inside functions count, and so do those only for types."""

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
