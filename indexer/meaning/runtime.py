"""Opening a graph in onnxruntime."""

import os
from pathlib import Path
from typing import Any


def open_session(graph: Path, threads: int | None) -> Any:
    # Otherwise onnxruntime reports its use to Microsoft. It reads this when it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or 0
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    slower_than_their_parts = ["SkipLayerNormFusion", "BiasGeluFusion"]
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=slower_than_their_parts
    )
