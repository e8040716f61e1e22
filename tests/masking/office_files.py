"""Opening and altering the ZIP packages of Excel and Word files."""

import html
import re
import zipfile
from urllib.parse import unquote

NAME = "秘密花子"  # known to the detector
MARK = "plantedmarker"  # unknown to it, so it may stand only in what is dropped


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def everything(path):
    """Every name and byte in the package, decoded."""
    text = "".join(name + data.decode() for name, data in parts(path).items())
    return unquote(html.unescape(text))


def pack(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)


def repack(path, changed):
    pack(path, parts(path) | changed)


def patch(path, part, old, new):
    content = parts(path)[part]
    assert old.encode() in content
    repack(path, {part: content.replace(old.encode(), new.encode(), 1)})


def make_strict(path):
    usual = re.compile(rb"http://schemas\.openxmlformats\.org/(?!package|markup)(\w+)/2006/")
    strict = rb"http://purl.oclc.org/ooxml/\1/"
    xml = {name: data for name, data in parts(path).items() if name.endswith((".xml", ".rels"))}
    repack(path, {name: usual.sub(strict, data) for name, data in xml.items()})
