"""Japanese text as every part of piigate reads it: folding, escapes, words and captions."""
