"""The models that the workers run."""

import os

# Otherwise ONNX Runtime reports its use to Microsoft, here and in the programs that we start.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
