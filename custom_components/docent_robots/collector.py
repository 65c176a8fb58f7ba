"""Keep Python's garbage collector from holding up an e-stop."""

from functools import cache
import gc


@cache
def spare_startup_objects() -> None:
    """Take what exists now out of later collections, once in a process.

    A full collection stops every thread, the e-stop's too, and spends nearly all its
    time on the modules and registries that Home Assistant loaded as it started. Those
    objects are still freed with their last reference; only cycles among them stay.
    """
    gc.freeze()
