"""piigate's detectors inside other libraries. Each module imports its own library."""
