- id: piigate
  name: piigate
  description: Refuse text, tables, documents and mail that hold Japanese personal data
  entry: piigate mask --check
  language: python
  files: (?i)\.(txt|csv|tsv|jsonl|ndjson|json|geojson|html?|xhtml|xml|vtt|srt|eml|mbox|xlsx|xlsm|do[ct][xm]|pdf)$
  require_serial: true  # one process already uses every core
