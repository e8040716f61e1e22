"""The built-in detector: a small tagger, validated patterns and repeated mentions."""
