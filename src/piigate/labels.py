"""The ten default labels. A project may declare others in its criteria."""

DIRECT = ("PERSON", "ADDRESS", "PHONE", "EMAIL", "ID")
QUASI = ("DATE", "AGE", "REGION", "OCCUPATION", "ORGANIZATION")
LABELS = DIRECT + QUASI
