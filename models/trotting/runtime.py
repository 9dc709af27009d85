"""TensorFlow, started quietly and set to give the same result each time. Import this only to train."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def _hushed() -> Iterator[None]:
    """Its C++ core writes to the descriptor before it has read any setting."""
    kept = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
with _hushed():
    import tensorflow as tf

tf.get_logger().setLevel("ERROR")
tf.config.threading.set_intra_op_parallelism_threads(1)  # sums then add up in one order, and the bot keeps a core
tf.config.threading.set_inter_op_parallelism_threads(1)

__all__ = ["tf"]
