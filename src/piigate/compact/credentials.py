"""Passwords, codes and keys that follow their caption. Text is folded."""

import re
from collections.abc import Iterator

from piigate.compact.keys import NO_VALUE
from piigate.spans import Span

# Captions, matched in lower case.
_PASSWORD = (
    "パスワ[ー一]ド|ぱすわーど|パスフレーズ|暗号化キー|事前共有鍵|合言葉|パス(?![ァ-ー])"
    "|password(?:_confirm(?:ation)?)?|passwd|passphrase|pwd|pw|pass|psk"
)
_KEY = (
    "(?:api|アクセス|シークレット|ライセンス)?キー(?![ァ-ー])|シークレット|トークン|秘密鍵"
    "|(?:api|access|secret|private|account)[_ -]?key|key(?:_base)?|secret|token|bearer|basic"
    "|session_?id|sid|otp_seed"
)
_CODE = (
    "暗証番号|暗証|(?:セキュリティー?|認証|確認|パス|ワンタイム|ドア|解[除錠]|pin)コード|(?:認証|解錠)番号(?:[1-9](?=:))?"
    "|(?:鍵|かぎ|カギ|金庫|ロック|ダイヤル)の?(?:番号|ばんごう)|(?:オート|スマホの?|画面)ロック(?:解除)?"
    "|キー(?:ボックス|box)|(?:裏面?|うら)の(?:[3三](?:桁|けた)|数字)"
    "|pin|cvv2?|cvc2?|otp(?!_seed)|passcode|(?:door|access|security|verification) code"
)
_ANY_CAPTION = re.compile(f"{_PASSWORD}|{_KEY}|{_CODE}")
# Every caption holds one of these. Testing for them costs far less than the pattern does.
_JAPANESE_HINT = re.compile(
    "パス|ぱすわ|キー|鍵|合言葉|シークレ|トークン|暗証|コード|認証番|解錠|桁|かぎ|カギ|金庫|ロック|ダイヤル|裏の|うらの"
)
_LATIN_HINT = re.compile(
    "pass|pw|psk|pin|key|secret|session|sid|token|bearer|basic|cv[cv]|otp| code"
)
_CAPTION = re.compile(
    f"(?:(?P<code>{_CODE})|(?P<key>{_KEY})|(?P<password>{_PASSWORD}))(?!(?<=[a-z])[a-z])"
)
_SEPARATOR = re.compile(
    r"""(?:\([^()\n]{1,12}\))?["'】\]]?(?: value)?(?:[ \t]{0,40}(?=[:=])| {0,8})"""
    r"""(?P<sign>=>|:=|[:=→]|は、?|が|を|って|is )?"""
    # A value alone on the next line, or after padding.
    r"""(?:(?<=:) ?\r?\n {0,40}(?=[!-9;-~]++\r?$)|(?<=[:=])[ \t]{0,40}| {0,8})"""
    r"""(?P<quote>["'`「『])?""",
    re.MULTILINE,
)
_QUESTION = re.compile(
    r"[^0-9\n]{0,24}(?:ますか?|ください|どうぞ|ですか|は)[。?]?\n(?:[^\n:]{1,12}[: ] ?)?"
)
_HESITATION = re.compile("(?:はい|えー+っ?と?|えっと|あのー?|ですね|[、 ])*")
_DIGITS = re.compile(r"[*#]?[0-9]{3,8}(?:[- ][0-9]{3,4})?(?![0-9A-Za-z]|[-./:][0-9])")
# A quote or an angle bracket ends a value, unless the value evidently goes on.
_GOES_ON = r"(?=[\w!#-&(*+=?@\[\\^{|~-]|[]),./:;}][\w!#-&*+=?@^~])"
_BARE_VALUE = re.compile(
    rf"""(?:(?![&;,]\w+=|[,;]["' ])[!#-&(-;=?-_a-~]|["'`<>]{{1,3}}+{_GOES_ON}){{1,4000}}+""",
    re.ASCII,
)
_QUOTED_VALUE = {
    quote: re.compile(rf"(?:[^{quote}\n]|{quote}(?=[\w!#$%*?@^~]))++(?={quote})", re.ASCII)
    for quote in "\"'`"
} | dict.fromkeys("「『", re.compile("[^」』\n]{1,4000}+(?=[」』])"))
_UNIT = re.compile(" ?(?:文字|桁|[回日分秒個件年月円]|[かヶ]月|時間|以[上下内])")
# Letters beside digits, other than the rooms of a flat that has a lock.
_MIXED_CODE = re.compile("(?![0-9]S?L?DK).*(?:[A-Za-z][0-9]|[0-9][A-Za-z])")
_TEST_RESULT = re.compile(r"(?i)\b(?:fail(?:ed|ures?)?|skip(?:ped)?|total)\b")
_NOT_A_WORD = re.compile("[0-9!#$%&*+@^~]")

_REACH, _LONGEST_PASSWORD, _LONGEST_GROUP = 30, 130, 5  # characters
_LATIN_WORD = re.compile(r"[!#-&*+./0-9:;=?-Z^_a-z~-]{8,}")
# Letters and digits, other than a product such as Office365, a file, an address or a setting.
_PASSWORD_LIKE = re.compile(
    r"(?=.*[a-z])(?=.*[0-9])(?![A-Za-z]+[0-9]{1,3}(?:Pro|Max|Plus|mini)*$)[^.:/=]+"
)

# The rest of a passphrase, or of a password printed in groups: short words that end the line.
_MORE_WORDS = re.compile(r"(?: [!#-&*+0-9?-Za-z]{1,10}){1,6}$", re.MULTILINE)

_TURN = "(?:右|左|みぎ|ひだり)[にへ]?(?:[0-9]回)?で?"
_DIAL = re.compile(f"{_TURN}[0-9]{{1,2}}(?:[、 ・→]?{_TURN}[0-9]{{1,2}})+(?![0-9回])")
_LOCK = re.compile("鍵|かぎ|カギ|金庫|ダイヤル|ポスト|錠")
_RECOVERY_ANSWER = re.compile(
    r"(?:秘密|ひみつ)の(?:質問の)?(?:答え?|回答) {0,40}[:=] ?([^\s、。]{1,40})"
)


def secrets(text: str) -> Iterator[Span]:
    for dial in _DIAL.finditer(text) if "左" in text or "ひだり" in text else ():
        if _LOCK.search(text, max(dial.start() - _REACH, 0), dial.start()):
            yield Span(*dial.span(), "SECRET")
    for answer in _RECOVERY_ANSWER.finditer(text) if "答" in text else ():
        yield Span(*answer.span(1), "SECRET")
    lower = text.replace("İ", "i").lower()  # the one letter that would grow
    if not (_JAPANESE_HINT.search(text) or _LATIN_HINT.search(lower)):
        return
    done = 0
    for hint in _ANY_CAPTION.finditer(lower):
        start = hint.start()
        is_inside_word = text[start].islower() and re.match("[a-z]", lower[start - 1 : start])
        if start < done or (is_inside_word and len(hint[0]) <= len("basic")):  # spin, compass
            continue
        if (caption := _CAPTION.match(lower, start)) and (span := _value(text, caption)):
            done = span.end
            yield span


def _value(text: str, caption: re.Match[str]) -> Span | None:
    """The secret that follows a caption, if any does."""
    separator = _SEPARATOR.match(text, caption.end())
    assert separator  # every part of it is optional
    if caption["code"] and (code := _code(text, separator.end()) or _answer(text, caption.end())):
        return code
    return _assigned(text, caption, separator) or _announced(text, caption)


def _assigned(text: str, caption: re.Match[str], separator: re.Match[str]) -> Span | None:
    """The value directly after a caption."""
    quote, start = separator["quote"], separator.end()
    quoted = _QUOTED_VALUE[quote].match(text, start) if quote else None
    value = quoted or _BARE_VALUE.match(text, start)
    if not value or not (separator[0] or not caption[0].isascii()):
        return None
    written = value[0] if quoted else _without_punctuation(value[0])
    if len(written) < 4 or NO_VALUE.fullmatch(written) or _UNIT.match(text, value.end()):
        return None
    if not separator["sign"] and re.match(r"\w+=[^=]", written):  # the next field of a log line
        return None
    if caption["code"]:
        is_likely: object = caption[0] != "pin" and _MIXED_CODE.match(written)
    elif caption["key"]:
        # A bare "key" is as often a dictionary's or a record's, so it needs a longer value.
        shortest = 16 if caption[0] in ("key", "キー", "sid") else 8
        is_likely = len(written) >= shortest and written.isascii() and _NOT_A_WORD.search(written)
        is_likely = is_likely or (len(written) >= 20 and re.fullmatch("[A-Za-z=]+", written))
    else:
        # A plain word is a password only where it is evidently assigned.
        is_setting = text.endswith("_", 0, caption.start()) and text[caption.start()].isupper()
        is_clear = is_setting or caption[0] not in ("pass", "pwd")  # DB_PASS, unlike "pass: 12"
        is_assigned = separator["sign"] in (":", "=") and is_clear
        is_named = separator["sign"] == "は" and text.startswith(("です", "」"), value.end())
        is_likely = is_assigned or is_named or _NOT_A_WORD.search(written)
        if caption[0] == "pass" and written.isdigit():  # or a count of tests
            is_likely = not _TEST_RESULT.search(text, max(start - _REACH, 0), value.end() + _REACH)
        if caption[0] == "パス":  # which is also a path, and a clinical pathway
            is_likely = re.search("[0-9]", written) and re.fullmatch(r"[^/\\.]+", written)
    if not is_likely:
        return None
    end = value.start() + len(written)
    if caption["password"] and (more := _MORE_WORDS.match(text, end)):
        is_phrase = caption[0] in ("passphrase", "パスフレーズ")
        groups = more[0].split()
        is_regular = len(written) <= _LONGEST_GROUP and {*map(len, groups)} == {len(written)}
        if is_phrase or (is_regular and (len(groups) > 1 or re.search("[0-9]", more[0]))):
            end = more.end()
    return Span(value.start(), end, "SECRET")


def _announced(text: str, caption: re.Match[str]) -> Span | None:
    """A value that looks like a password, soon after a sentence about one."""
    if caption[0].isascii() or caption[0] in ("パス", "キー"):
        return None
    word = _LATIN_WORD.search(text, caption.end(), caption.end() + _LONGEST_PASSWORD)
    if word and word.start() - caption.end() <= _REACH and _PASSWORD_LIKE.fullmatch(word[0]):
        return Span(*word.span(), "SECRET")
    return None


def _code(text: str, start: int) -> Span | None:
    hesitation = _HESITATION.match(text, start)
    digits = _DIGITS.match(text, hesitation.end() if hesitation else start)
    if digits and not _UNIT.match(text, digits.end()):
        return Span(*digits.span(), "SECRET")
    return None


def _answer(text: str, start: int) -> Span | None:
    """A code that is asked for in one turn and given in the next."""
    question = _QUESTION.match(text, start)
    return _code(text, question.end()) if question else None


def _without_punctuation(value: str) -> str:
    value = value.rstrip(".,;")
    for opening, closing in "{}", "[]", "()":
        if opening not in value:
            value = value.rstrip(closing)
    return value
