"""The shape of the package, which keeps it easy to find one's way in."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_cycle():
    graph = grimp.build_graph("synthlang", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # A cycle raises an error that names its modules.
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
