- id: piigate
  name: piigate
  description: Refuse text, tables and workbooks that hold Japanese personal data
  entry: piigate mask --check
  language: python
  files: (?i)\.(txt|csv|tsv|jsonl|ndjson|xlsx|xlsm)$
  require_serial: true  # one process already uses every core
