"""Sudachi's dictionary, loaded once. Import this module only when words are needed."""

from functools import cache

from sudachipy import Config, Dictionary


@cache
def dictionary() -> Dictionary:
    # The default plugins would swallow a bracketed reading into the name before it.
    plugins = [{"class": "com.worksap.nlp.sudachi.DefaultInputTextPlugin"}]
    return Dictionary(Config(system="core", inputTextPlugin=plugins))
