"""What follows a name when it is not a person's. Text is folded."""

import re

DISEASE = re.compile("病(?![院棟室気状歴名])|症候群|氏病")
EPONYM = re.compile(f"{DISEASE.pattern}|式|療法|分類|反射|徴候")
