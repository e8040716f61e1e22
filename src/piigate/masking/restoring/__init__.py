"""Masking that can be undone: numbered tags, the values behind them, and their encrypted file."""
