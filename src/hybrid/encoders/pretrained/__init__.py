"""A pretrained sentence encoder, run on onnxruntime."""
