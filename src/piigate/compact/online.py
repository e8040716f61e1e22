"""Web, IP and e-mail addresses, and account names. Text is folded.

Each search starts from a rare literal, such as `://` or `@`, and reads outwards from there. That
keeps it nearly free on prose.
"""

import ipaddress
import re
from collections.abc import Iterator

from piigate.compact.tagger import Tagged
from piigate.spans import Span

_REACH = 256  # characters read backwards; more than a host's or a mailbox's name may have
_LETTER = "A-Za-z0-9À-ÖØ-öø-ɏḀ-ỿͰ-ԯ"
_JAPANESE = "々ぁ-ゖァ-ヺー一-鿿"
_NOUN = "々ァ-ヺー一-鿿"  # without hiragana, which begins the sentence's next word

# Also as written against spam, as spaced by OCR, and as spoken.
_AT = r"@| ?[(\[]at[)\]] ?| @ (?=[a-z])|アットマーク|あっとまーく"
_DOT = r"(?:\.|ドット|どっと)"
_DOMAIN = re.compile(
    rf"(?:{_AT})(?:(?:[{_LETTER}-]++|(?<=@)[{_JAPANESE}]{{1,20}}+){_DOT})+"
    r"(?P<top>[A-Za-z]{2,}+|コム|ネット|ジェーピー)(?:\.[A-Za-z]{2,}+)*"
    r"(?:[01][a-z]+|(?<=\.(?:co|ne|or|ac|go|lg))[, ]jp)?"  # misread
)
_MAILBOX_BACKWARDS = re.compile(
    rf"[{_LETTER}_.%+'-]*[{_LETTER}_]|[{_NOUN}.]{{1,16}}|[ぁ-ゖ]{{1,8}}"
)
_FILE_TYPES = frozenset(  # logo@2x.png
    ["png", "jpg", "jpeg", "gif", "svg", "webp", "service", "socket", "tgz"]
)

_SCHEME_BACKWARDS = re.compile("s?ptth|S?PTTH|[a-z0-9+]{1,15}[a-z](?::cbdj)?")
_LOGIN = re.compile(
    r"""(?P<user>[^\s/:@"<>,]{0,100}+):(?![0-9]{1,5}[,;'])"""  # not a host and its port
    r"""(?P<password>[^\s/"]{1,200})@(?=[\w\[])""",
    re.ASCII,
)
_URL_CHARACTER = r"[!#-&*-;=?-Z\\^_a-z~À-ÖØ-öø-ɏ]"
_REST_OF_URL = re.compile(
    rf"(?:(?!,https?://){_URL_CHARACTER}|[(\[]{_URL_CHARACTER}{{0,60}}+[)\]]"
    # Japanese is part of it where the address evidently goes on, or where a noun ends it.
    rf"|(?<=[/=#_+-])(?:[{_JAPANESE}]{{1,60}}+(?=[/&_]|\.[a-z])|[{_NOUN}]{{1,60}}+))++"
)
_TOP_LEVEL = re.compile(
    r"\.(?:(?:jp|com|net|org|biz|gov|edu|tokyo|example)(?![\w-]|\.\w|[(@])"
    r"|(?:info|io|dev|app|me|co|ly|be|gl|gle|gg|ee|to|tv|us|uk|cn|kr|site|xyz)(?=/\w))",
    re.ASCII,
)
_HOST_BACKWARDS = re.compile(r"(?:[a-z0-9-]++\.)*[a-z0-9-]++(?![A-Z@_])")
_IPV4_HINT = re.compile(r"\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]")
_IPV4 = re.compile(
    r"(?<![0-9.])(?<![A-OQ-Za-z])(?:[0-9]{1,3}\.){3}[0-9]{1,3}(?![0-9A-Za-z]|\.[0-9])"
)
_VERSION = re.compile(
    r"(?:(?<![A-Za-z])(?:(?i:ver\.?|version|build)|[A-Z]\w+/)|バージョン|ビルド|[=~]=|第)[\s:はを]*$"
)
_NETWORK_WORD = re.compile("ip|dns|host|addr|ping|from|アドレス|サーバ|接続", re.IGNORECASE)
_IPV6_HINT = re.compile("::|:[0-9A-Fa-f]{1,4}(?::[0-9A-Fa-f]{1,4}){6}")
_IPV6 = re.compile(r"(?<![0-9A-Za-z])[0-9A-Fa-f]{4}(?::[0-9A-Fa-f]{0,4}){2,7}(?![0-9A-Za-z])")

_HANDLE = r"[A-Za-z0-9_](?:[A-Za-z0-9_]|[.-](?=[A-Za-z0-9_])){2,40}+(?:#[0-9]{4})?"
_AT_HANDLE = re.compile(rf"@(?<![{_LETTER}_.@/]@)(?=[A-Za-z_]){_HANDLE}(?![(/@])")
_SERVICE = "LINE|ライン|Skype|インスタ(?:グラム)?|Instagram|Twitter|ツイッター|TikTok|Discord|Slack"
_SOCIAL = re.compile(f"{_SERVICE}|フォロー|アカウント|垢|(?<![A-Za-z])(?:X|DM|RT|cc)(?![A-Za-z])")
_ADDRESSED = re.compile(" ?(?:さん|様|さま|くん|ちゃん|氏)")
_CAPTION_HINT = re.compile(f"ID|{_SERVICE}|アカウント名|ユーザー?名")
_CAPTIONED_HANDLE = re.compile(
    rf"(?:(?P<sure>(?:{_SERVICE}|ログイン|ユーザー?) ?の?ID|アカウント名|ユーザー?名)"
    rf"|{_SERVICE}|(?<!\w)ID)[はが:、 ]{{1,3}}(?P<handle>@?{_HANDLE})(?![(/@]|://)"
)
_HANDLE_LIKE = re.compile(r"@?[a-z].*[0-9_.]")
_HOME = re.compile(
    r"(?:/home/|/Users/|\\(?:Users|Profiles|Documents and Settings)\\\\?)"
    r"(?P<name>[A-Za-z][\w.-]{1,31})",
    re.ASCII,
)
_ACCOUNT_FIELD = re.compile(
    r"(?:user(?:_?(?:name|id))?|login(?:_?id)?|uid|owner|operator|reviewer|assignee|sub|by)"
    rf"""(?:=["']?|": ?")(?P<name>(?=[A-Za-z]){_HANDLE})(?![(/@:\[\\])"""
)
_ACCOUNT_LIKE = re.compile(r".*[0-9].*|[a-z][._-][a-z]+|[a-z]+[._-][a-z]")
_NOBODY = re.compile(
    "(?i)user(?:name)?|admin(?:istrator)?|root|guest|test|public|shared|default|ubuntu|ec2-user"
    "|runner|node|app|www|deploy|vagrant|postgres|you|me|name|foo|example|null|none|string"
)


def emails(text: str) -> Iterator[Span]:
    has_at = "@" in text or "at" in text or "トマーク" in text or "とまーく" in text
    for domain in _DOMAIN.finditer(text) if has_at else ():
        start = _start(_MAILBOX_BACKWARDS, text, domain.start())
        mailbox = text[start : domain.start()]
        if mailbox not in ("", "git") and domain["top"].lower() not in _FILE_TYPES:
            # Japanese before an @ is usually a sentence before a handle, such as 担当は@t.ono.
            is_handle = not mailbox[-1].isascii() and not _TOP_LEVEL.search(domain[0])
            if not (is_handle and re.match(f"[{_JAPANESE}]", mailbox[-1])):
                yield Span(start, domain.end(), "EMAIL")


def urls(text: str) -> Iterator[Span]:
    """Whole web and IP addresses. A login within one is given as an ID and a secret."""
    done = 0
    for separator in re.finditer("://", text) if "://" in text else ():
        start, host = _start(_SCHEME_BACKWARDS, text, separator.start()), separator.end()
        if start < done:
            continue
        if login := _LOGIN.match(text, host):
            if login["user"]:
                yield Span(*login.span("user"), "ID")
            yield Span(*login.span("password"), "SECRET")
            start = host = login.end()
        done = _end_of_url(text, host)
        if text[host:done].strip("/"):
            yield Span(start, done, "URL")
    if "." in text:
        yield from _bare_hosts(text)
    yield from _ip_addresses(text)


def handles(tagged: Tagged) -> Iterator[Span]:
    """Account names. An @name may be code, so it needs a sign that it is someone's."""
    text = tagged.text
    for match in _AT_HANDLE.finditer(text) if "@" in text else ():
        start, end = match.span()
        if (
            re.search("[A-Za-z_]{2}.*[0-9]{2}", match[0])
            or _ADDRESSED.match(text, end)
            or _SOCIAL.search(text, max(start - 16, 0), end + 8)
        ):
            yield Span(start, end, "ID")
    for match in _CAPTIONED_HANDLE.finditer(text) if _CAPTION_HINT.search(text) else ():
        name = match["handle"]
        if (match["sure"] or _HANDLE_LIKE.match(name)) and not _NOBODY.fullmatch(name):
            yield Span(*match.span("handle"), "ID")
    for match in (
        _HOME.finditer(text) if "/home/" in text or "s\\" in text or "/Users" in text else ()
    ):
        if not _NOBODY.fullmatch(match["name"]):
            yield Span(*match.span("name"), "ID")
    for match in _ACCOUNT_FIELD.finditer(text) if "=" in text or '":' in text else ():
        start, end = match.span("name")
        # In source code, the same keys are followed by variables.
        is_likely = _ACCOUNT_LIKE.fullmatch(match["name"]) or tagged.doubtful[start:end].all()
        is_key = not text[match.start() - 1 : match.start()].isalpha()
        if is_key and is_likely and not _NOBODY.fullmatch(match["name"]):
            yield Span(start, end, "ID")


def _bare_hosts(text: str) -> Iterator[Span]:
    done = 0
    for top in _TOP_LEVEL.finditer(text):
        if top.start() < done:
            continue
        start = _start(_HOST_BACKWARDS, text, top.start())
        if text[start : top.start()] not in ("", "java") and text[start - 1 : start] != ".":
            has_path = text.startswith(("/", ":", "?"), top.end())
            done = _end_of_url(text, top.end()) if has_path else top.end()
            yield Span(start, done, "URL")


def _ip_addresses(text: str) -> Iterator[Span]:
    for match in _IPV4.finditer(text) if _IPV4_HINT.search(text) else ():
        before = text[max(match.start() - 16, 0) : match.start()]
        # 1.2.3.4 is more likely a section or a version, unless the text says otherwise.
        is_likely = len(match[0]) > len("10.0.0.1") or match[0].startswith("10.")
        is_likely = bool(is_likely or _NETWORK_WORD.search(before)) and not _VERSION.search(before)
        if is_likely and _is_someones(match[0]):
            yield Span(*match.span(), "URL")
    for match in _IPV6.finditer(text) if ":" in text and _IPV6_HINT.search(text) else ():
        address = match[0] if match[0].endswith("::") else match[0].rstrip(":")
        if address[0] in "23fF" and _is_someones(address):
            yield Span(match.start(), match.start() + len(address), "URL")


def _is_someones(written: str) -> bool:
    """Whether this is an IP address, other than a netmask or one that every machine has."""
    try:
        address = ipaddress.ip_address(re.sub(r"\b0+(?=[0-9])", "", written))
    except ValueError:
        return False
    return not (address.is_loopback or address.is_unspecified or written.startswith("255."))


def _start(backwards: re.Pattern[str], text: str, end: int) -> int:
    """Where the text that ends at `end` begins, by a pattern that is written right to left."""
    match = backwards.match(text[max(end - _REACH, 0) : end][::-1])
    return end - match.end() if match else end


def _end_of_url(text: str, start: int) -> int:
    rest = _REST_OF_URL.match(text, start)
    return start + len(rest[0].rstrip(".,:;!?*\\")) if rest else start
