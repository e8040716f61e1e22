"""The dictionary adapter, which tells a pretrained encoder which words are names and places.

Importing this package loads no model library.
"""

FILE = "adapter.safetensors"
