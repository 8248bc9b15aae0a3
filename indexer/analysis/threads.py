"""Keeps NumPy's linear algebra on one thread."""

import os


def use_one_blas_thread() -> None:
    """Call before NumPy is imported. Our matrices are small, and on a busy machine BLAS threads spin for each other."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
