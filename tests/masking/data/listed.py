"""A deterministic detector. It knows names only in full, and IDs only by their caption."""

import os
import re
from pathlib import Path

PATTERNS = {
    "PERSON": "山田 ?太郎|髙橋 ?花子|森 ?健|橋本一郎|ヤマダ タロウ|Taro Yamada|秘密花子",
    "PHONE": r"0\d0-\d{4}-\d{4}",
    "EMAIL": r"[a-z]+@example\.jp",
    "ADDRESS": r"(?:〒\d{3}-\d{4} )?(?:東京都新宿区西新宿|緑町)\d-\d-\d",
    "AGE": r"\d+歳",
    "DATE": r"\d{4}/\d+/\d+|(?:令和|平成)\w+?日",
    "URL": r"https://[!-~]+",
}
LABELS = [*PATTERNS, "ID"]

if log := os.environ.get("LOADS_LOG"):
    with Path(log).open("a", encoding="utf-8") as file:
        file.write(f"{os.getpid()}\n")


def detect(texts, captions):
    for text, caption in zip(texts, captions, strict=True):
        spans = [(*m.span(), label) for label, p in PATTERNS.items() for m in re.finditer(p, text)]
        yield [(0, len(text), "ID")] if caption in ("患者ID", "patient_id") else spans
