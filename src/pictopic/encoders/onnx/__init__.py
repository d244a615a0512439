"""Writes transformers as ONNX graphs, in float32 and int8, and runs them."""
