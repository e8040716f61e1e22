"""Readers and writers of gold sets and predictions."""
