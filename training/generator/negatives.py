"""Technical text that holds no entity, but much that looks like one."""

from collections.abc import Callable, Iterator

from training.generator.drawing import Draw, Record, table

SIZES = {"train": 1500, "target": 100, "basic": 300, "stress": 2000}
DEAL = ("train", "stress", "basic", "train", "stress", "target", "train", "stress")
GENRES = ("issue", "log", "commit", "comment")
HEX = "0123456789abcdef"


def action(draw: Draw) -> list[str]:
    return [draw.word("verb"), *(draw.word("noun") for _ in range(draw.number(1, 2)))]


def thing(draw: Draw) -> list[str]:
    return [draw.word("noun"), draw.word("noun")]


def camel(draw: Draw) -> str:
    first, *rest = action(draw)
    return first + "".join(map(str.capitalize, rest))


def version(draw: Draw) -> str:
    suffix = draw.choice(("",) * 6 + ("-rc.", "-beta.", "a", "+build."))
    number = f"{draw.number(0, 24)}.{draw.number(0, 40)}.{draw.number(0, 30)}"
    return number + suffix + (str(draw.number(1, 9)) if suffix else "")


def package(draw: Draw) -> str:
    scope = f"@{draw.word('noun')}/" if draw.chance(0.25) else ""
    return scope + "-".join(thing(draw))


def remote(draw: Draw) -> str:
    host = draw.choice(("github.com", "gitlab.com", "git.example.jp", "scm.example.com"))
    form = draw.choice(("git@{}:{}/{}.git", "git@{}:{}/{}.git", "ssh://git@{}/{}/{}.git"))
    return form.format(host, draw.word("noun"), "-".join(thing(draw)))


def path(draw: Draw) -> str:
    folder = draw.choice(("src", "lib", "app", "internal", "tests"))
    extension = draw.choice(("py", "ts", "go", "rs", "rb", "kt"))
    return f"{folder}/{draw.word('noun')}/{'_'.join(thing(draw))}.{extension}"


def clock(draw: Draw) -> str:
    return f"{draw.number(0, 23):02}:{draw.number(0, 59):02}:{draw.number(0, 59):02}"


SLOTS: dict[str, Callable[[Draw], str]] = {
    "camel": camel,
    "snake": lambda draw: "_".join(action(draw)),
    "class": lambda draw: "".join(map(str.capitalize, thing(draw))),
    "constant": lambda draw: "_".join(thing(draw)).upper(),
    "branch": lambda draw: draw.choice(("feature/", "fix/", "chore/")) + "-".join(action(draw)),
    "service": lambda draw: "-".join(thing(draw)),
    "package": package,
    "pinned": lambda draw: f"{package(draw)}@{draw.own(version)}",
    "remote": remote,
    "path": path,
    "tool": lambda draw: draw.word("tool"),
    "feature": lambda draw: draw.word("feature"),
    "version": lambda draw: draw.choice(("", "v")) + draw.own(version),
    "commit": lambda draw: draw.own(lambda d: d.string(d.choice((7, 7, 8, 12, 40)), HEX)),
    "digest": lambda draw: draw.string(draw.choice((32, 64)), HEX),
    "uuid": lambda draw: "-".join(draw.string(size, HEX) for size in (8, 4, 4, 4, 12)),
    "issue": lambda draw: "#" + draw.own(lambda d: str(d.number(10, 29_999))),
    "build": lambda draw: draw.own(lambda d: str(d.number(100, 10 ** d.number(4, 10)))),
    "port": lambda draw: draw.own(lambda d: str(d.number(1024, 65_535))),
    "code": lambda draw: draw.own(lambda d: d.shaped(d.choice(("E9999", "??-9999", "0x99999999")))),
    "count": lambda draw: str(draw.number(2, 999)),
    "size": lambda draw: str(draw.number(10_000, 999_999_999)),
    "time": clock,
}


def write(draw: Draw, genre: str) -> str:
    frames = draw.frames(genre, table("negative-frames")[genre], draw.number(1, 3))
    return draw.fill("\n".join(frames), SLOTS)


def documents(partition: str) -> Iterator[Record]:
    return Draw(partition, DEAL, table("negative-words")).records(SIZES[partition], GENRES, write)
