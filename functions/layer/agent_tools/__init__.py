"""Stateless JSON tools for AI agents that share state.

What `__all__` lists is the interface. Everything else in this package is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.4.0"

__all__ = [
    "CompareResult",
    "DiffResult",
    "Merge",
    "MergeResult",
    "ModelResult",
    "PatchResult",
    "ReconcileResult",
    "ResolveResult",
    "ToolError",
    "apply_json_patch",
    "compare_vector_clocks",
    "diff_json",
    "merge_json",
    "merge_models",
    "reconcile_versions",
    "resolve_json_pointers",
]

if TYPE_CHECKING:
    from agent_tools.python import (
        apply_json_patch,
        compare_vector_clocks,
        diff_json,
        merge_json,
        reconcile_versions,
        resolve_json_pointers,
    )
    from agent_tools.python.models import ModelResult, merge_models
    from agent_tools.python.models.declared import Merge
    from agent_tools.python.values import ToolError
    from agent_tools.tools.apply_json_patch import PatchResult
    from agent_tools.tools.compare_vector_clocks import CompareResult
    from agent_tools.tools.diff_json import DiffResult
    from agent_tools.tools.reconcile_versions import ReconcileResult
    from agent_tools.tools.resolve_json_pointers import ResolveResult
    from agent_tools.tools.shared.merging import MergeResult
else:
    _HOMES = {
        "Merge": ".models.declared",
        "ModelResult": ".models",
        "ToolError": ".values",
        "merge_models": ".models",
    }

    # Every Lambda and command imports this package, so the functions load only when one is used.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"agent_tools.python{_HOMES.get(name, '')}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
