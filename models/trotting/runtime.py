"""TensorFlow, started quietly and set to give the same result each time. Import this only to train."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
_stderr = os.dup(2)  # its C++ core writes to the descriptor before it has read any setting
try:
    with open(os.devnull, "w") as _nowhere:  # noqa: PTH123
        os.dup2(_nowhere.fileno(), 2)
        import tensorflow as tf
finally:
    os.dup2(_stderr, 2)
    os.close(_stderr)

tf.get_logger().setLevel("ERROR")
tf.config.threading.set_intra_op_parallelism_threads(1)  # sums then add up in one order, and the bot keeps a core
tf.config.threading.set_inter_op_parallelism_threads(1)

__all__ = ["tf"]
