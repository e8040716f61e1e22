"""A person's review of what masking would hide: samples, sheets, Label Studio and the audit."""
