"""Strict Open XML, which is read as the usual (transitional) kind and written as that."""

import re
from functools import lru_cache

from piigate.documents.packaging.markup import Element

_STRICT = re.compile(r"\{http://purl\.oclc\.org/ooxml/(\w+)/")
_TRANSITIONAL = re.compile(r"\{http://schemas\.openxmlformats\.org/(\w+)/2006/")
_PERCENTAGE = re.compile(r"-?[0-9.]+%")


def spelling(tag: str) -> str:
    """A transitional tag as a Strict file has it."""
    return _TRANSITIONAL.sub(r"{http://purl.oclc.org/ooxml/\1/", tag)


@lru_cache(maxsize=1024)
def _transitional(name: str) -> str:
    return _STRICT.sub(r"{http://schemas.openxmlformats.org/\1/2006/", name)


def as_transitional(root: Element) -> Element:
    """The same element. If it is Strict, it and all within it move to the usual namespaces."""
    if not _STRICT.match(str(root.tag)):
        return root
    for element in root.iter("{*}*"):
        element.tag = tag = _transitional(str(element.tag))
        for name, value in element.items():
            if name != _transitional(name):
                element.set(_transitional(name), element.attrib.pop(name))
            elif "/drawingml/" in tag and _PERCENTAGE.fullmatch(value):
                element.set(name, str(round(float(value[:-1]) * 1000)))
    return root
