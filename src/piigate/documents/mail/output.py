"""Building the masked mail. Its text is UTF-8, and nothing of the input's structure is copied."""

import re
from email.encoders import encode_base64
from email.message import Message
from email.policy import compat32
from hashlib import sha256

import webencodings

from piigate.documents.formats import FORMATS
from piigate.documents.mail.parts import KNOWN_TYPES, Part
from piigate.text.edits import edited

_POLICY = compat32.clone(max_line_length=0)  # the headers are folded already
_UNFIT_IN_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_LONG_LINE = re.compile(rb"(?m)^.{990}|\r|^From ")
_META_CHARSET = re.compile(rb"""(?i)(<meta\s[^<>]{0,200}?charset\s*=\s*["']?)[\w.:-]+""")


def as_bytes(root: Part, line_end: str) -> bytes:
    message = _whole(root)
    return message.as_bytes(policy=_POLICY.clone(linesep=line_end))


def _whole(root: Part) -> Message:
    """A mail keeps its headers even if all its content is dropped."""
    message = Message()
    root.headers.write(message)
    message["MIME-Version"] = "1.0"
    if not _fill(message, root):
        _set_text(message, "text/plain", b"")
    return message


def _fill(message: Message, part: Part) -> bool:
    """Give a message the content of a part, unless that is dropped."""
    if part.subtype:
        children = [child for child in map(_child, part.children) if child is not None]
        if not children:
            return False
        # Made from the content, so that one input always gives one output.
        digest = sha256(b"".join(child.as_bytes(policy=_POLICY) for child in children))
        boundary = f"part-{digest.hexdigest()[:32]}"
        message.add_header("Content-Type", f"multipart/{part.subtype}", boundary=boundary)
        message.set_payload([*children])
        return True
    if part.format == "eml":
        message["Content-Type"] = "message/rfc822"
        message.set_payload([_whole(part.children[0])])
    elif part.masked is None:
        return False
    elif part.is_body and part.format == "html":
        _set_text(message, "text/html", _META_CHARSET.sub(rb"\1utf-8", part.masked))
    elif part.is_body:
        _set_text(message, "text/plain", part.masked)
    else:
        kind = KNOWN_TYPES.guess_type(f"file{_suffix(part)}")[0] or "application/octet-stream"
        message["Content-Type"] = kind
        if kind.startswith("text/") and part.charset and webencodings.lookup(part.charset):
            message.set_param("charset", part.charset)
        message.set_payload(part.masked)
        encode_base64(message)
    if not part.is_body:
        message.add_header("Content-Disposition", "attachment", filename=_file_name(part))
    return True


def _child(part: Part) -> Message | None:
    message = Message()
    part.headers.write(message)
    return message if _fill(message, part) else None


def _set_text(message: Message, kind: str, text: bytes) -> None:
    message.add_header("Content-Type", kind, charset="utf-8")
    message.set_payload(text)
    if _LONG_LINE.search(text):
        encode_base64(message)
    else:
        message["Content-Transfer-Encoding"] = "8bit"


def _suffix(part: Part) -> str:
    entry = FORMATS[part.format]
    return entry.suffixes[0] if entry.is_binary or not part.suffix else part.suffix


def _file_name(part: Part) -> str:
    stem = edited(part.name.place, part.name.edits) if part.name else "attachment"
    return _UNFIT_IN_NAMES.sub("_", stem) + _suffix(part)
