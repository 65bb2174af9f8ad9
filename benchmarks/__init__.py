"""Accuracy, learning and speed, measured through the interfaces that users call."""

import imelm  # noqa: F401 (it turns ONNX Runtime's telemetry off, for this process and those that it starts)
