"""Rewrite training/generated/: python -m training.generator"""

from piigate.files import atomic_write
from training.generator import OUTPUT, generate

for name, content in generate():
    with atomic_write(OUTPUT / name) as file:
        file.write(content)
    print(f"{name}: {len(content.splitlines()):,} documents")
