from graphlib import TopologicalSorter

import grimp

PACKAGES = "tipster", "research", "bot", "web", "jobs", "services", "sources", "storage", "models", "betting"


def test_no_modules_import_each_other_in_a_circle():
    """A circle fails only for some first imports, so the other tests can miss it. Sorting raises if there is one."""
    graph = grimp.build_graph(*PACKAGES, exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}

    order = list(TopologicalSorter(imports).static_order())

    assert order.index("betting.bets.money") < order.index("bot.delivery.news")
