"""Secrets in logs, commands and configuration, known by their shape or place. Text is folded."""

import re
from collections.abc import Iterator

from piigate.spans import Span

# A blank, a measurement, an algorithm, a variable, a type or a piece of code.
NO_VALUE = re.compile(
    r"(?i:[-*x.#_?]+|null|none|nil|true|false|yes|no|undefined|str(?:ing)?|required|hidden|text"
    r"|\[?(?:filtered|redacted|masked)\]?|your[-_].*|password|passwd|token|secret|error|failed)"
    r"|[0-9.]{1,5}(?:[mc]m|m?g|m[sLl])|<[\w -]+>?"
    r"|(?:SHA|AES|RSA|MD|PBKDF|Argon|Base|UTF)-?[0-9]{1,4}"
    r"|[0-9]{1,2}/[0-9]{1,2}|\$[A-Z_]+|(?:\$[{(]|\{\{).*|[{(][\w .,:]*[})]?"
    r"|%[\w(].*[%s]|[\w.:]+[(\[](?:[\w.,]*[)\]][;,.?]*)?"
    r"|(?:self|this|process|os|config|settings|req|request|params|user|env)\.[\w.]+;?|[./~]*/[a-z/_.]+"
)
_COMMAND_HINT = re.compile(" -[up]| --user")
_COMMAND = re.compile(
    r"""(?:curl|lftp)\b[^\n]{0,200}? (?:-u|--user) """
    r"""["']?(?P<user>[\w.@-]+)[:,](?P<login>[^\s"';]+)"""
    r"""|(?:mysql\w*\b(?:(?![;&|])[ -~]){0,200}? -p|sshpass -p ?)["']?(?P<password>[^\s"';]+)""",
    re.ASCII,
)
# A network device's configuration, where a digit says how the password is encoded.
_DEVICE_HINT = re.compile("(?:word|ret|key) [05789] |-server community ")
_DEVICE = re.compile(
    r"(?:\b(?:password|secret|key) [05789]|snmp-server community) "
    r"([!-~]{4,200}+)(?=$| R[OW]\b)",
    re.MULTILINE,
)
_TOKEN_HINT = re.compile(r"_[\w-]{20}|-[\w-]{20}|AIza|A[KS]IA|eyJ|SG\.|-BEGIN|\$[1-6ay]", re.ASCII)
_TOKEN = re.compile(
    r"(?<![\w-])(?:"
    r"(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|whsec_|sk-|npm_|hf_|AIza)"
    r"(?=[\w-]{0,40}[0-9A-Z])[\w-]{20,}+"
    r"|A[KS]IA[A-Z0-9]{16}(?!\w)"
    r"|\$(?:[156y]|2[aby]|apr1)\$(?:[\w./=]{1,32}+\$){1,2}[\w./]{22,}+"  # a password's hash
    r"|(?:eyJ|SG\.)[\w-]{8,}+(?:\.[\w-]++){1,4}"
    r")|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n)*+"
    r"(?P<key>[A-Za-z0-9+/=]{16,}+(?:(?:\s|\\n)++[A-Za-z0-9+/=]++)*+)",
    re.ASCII,
)


def secrets(text: str) -> Iterator[Span]:
    """Secrets, and the account that a command gives with one."""
    yield from _in_commands(text)
    for setting in _DEVICE.finditer(text) if _DEVICE_HINT.search(text) else ():
        yield Span(*setting.span(1), "SECRET")
    for token in _TOKEN.finditer(text) if _TOKEN_HINT.search(text) else ():
        yield Span(*token.span(token.lastgroup or 0), "SECRET")


def _in_commands(text: str) -> Iterator[Span]:
    for command in _COMMAND.finditer(text) if _COMMAND_HINT.search(text) else ():
        secret = "login" if command["user"] else "password"
        if not NO_VALUE.fullmatch(command[secret]):
            if command["user"]:
                yield Span(*command.span("user"), "ID")
            yield Span(*command.span(secret), "SECRET")
