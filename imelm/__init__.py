"""A pinyin input method that ranks sentences with an LSTM language model."""

import os

# ONNX Runtime reads this as it loads, so it is set before any module here can import it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
