"""Settings for a whole process, which our own commands make as they start."""

import gc
import os


def tune_process() -> None:
    """Call before NumPy is imported."""
    # Our matrices are small, and on a busy machine BLAS threads only spin for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # At Python's own pace, looking for cycles takes a tenth of the start-up and of a crawl.
    gc.set_threshold(20_000, 5, 5)
