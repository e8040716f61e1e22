"""Mail made and read back with the standard library's modern interface."""

import base64
import io
import mailbox
from email import message_from_bytes, policy
from email.message import EmailMessage

import openpyxl
import pytest
from mask_desk import EMAIL, NAME, PHONE

BODY = f"{NAME}です。電話は{PHONE}です。\n"
MASKED_BODY = "[PERSON]です。電話は[PHONE]です。\n"
XLSX = "vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def mail(body=BODY, **content):
    message = EmailMessage()
    message["From"] = f"{NAME} <{EMAIL}>"
    message["To"] = "森 <mori@example.jp>, root@localhost"
    message["Subject"] = f"{NAME}様の件について、先日のご相談の続きをお送りいたします"
    message["Date"] = "Fri, 12 Apr 2024 09:30:00 +0900"
    message.set_content(body, **content)
    return message


def read(data):
    message = message_from_bytes(data, policy=policy.default)
    shown = [data.decode()]
    for part in message.walk():
        assert not part.defects
        shown += map(str, part.values())
        shown.append((part.get_payload(decode=True) or b"").decode(errors="replace"))
    for value in ("柏", "咲", "森", "misaki", "mori", "root@", "8841"):
        assert value not in "".join(shown)
    return message


@pytest.mark.parametrize("name", ["a.eml", "a.txt", "-"])
@pytest.mark.parametrize(
    ("charset", "cte"),
    [
        ("utf-8", "base64"),
        ("utf-8", "quoted-printable"),
        ("iso-2022-jp", "7bit"),
        ("shift_jis", "8bit"),
        ("euc-jp", "base64"),
        ("utf-16", "base64"),
    ],
)
def test_encoded_headers_and_bodies(desk, name, charset, cte):
    body = BODY.rstrip() if charset == "utf-16" else BODY
    message = mail(body, charset=charset, cte=cte)
    if charset == "utf-16":
        message.set_payload(base64.encodebytes(BODY.encode(charset)).decode())
    message = read(desk.masked(name, message.as_bytes()))
    assert message.get_content() == MASKED_BODY
    assert message["Subject"] == "[PERSON]様の件について、先日のご相談の続きをお送りいたします"
    assert [address.domain for address in message["To"].addresses] == ["masked.invalid"] * 2


def test_windows_extensions_of_jis(desk):
    text = b"\x1b$B-!|b" + "橋花子です".encode("iso-2022-jp")[3:]  # ①髙橋花子です
    subject = b"=?ISO-2022-JP?B?" + base64.b64encode(text) + b"?="
    data = b"Subject: %s\r\nContent-Type: text/plain; charset=ISO-2022-JP\r\n\r\n%s\r\n"
    output = desk.masked("a.eml", data % (subject, text))
    assert read(output)["Subject"] == read(output).get_content().strip() == "①[PERSON]です"
    assert output.count(b"\n") == output.count(b"\r\n")


def test_a_character_split_between_encoded_words(desk):
    data = f"{NAME}様".encode()
    words = (f"=?utf-8?b?{base64.b64encode(part).decode()}?=" for part in (data[:4], data[4:]))
    output = desk.masked("a.eml", ("Subject: " + "\n ".join(words) + "\n\nx\n").encode())
    assert read(output)["Subject"] == "[PERSON]様"


def test_every_part_is_masked_or_dropped(desk):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["氏名"])
    book.active.append([NAME])
    book.save(saved)
    message = mail()
    message["Received"] = f"from misaki by x for <{EMAIL}>"
    message["X-Owner"] = NAME
    message.add_alternative("<p><b>柏木</b>美咲です</p>", subtype="html")
    message.add_attachment(mail())
    message.add_attachment(mail().as_bytes(), "application", "octet-stream", filename="a.eml")
    table = f"氏名,点数\n{NAME},80\n".encode("cp932")
    message.add_attachment(table, "text", "csv", filename=f"{NAME}様_名簿.csv")
    message.add_attachment(saved.getvalue(), "application", XLSX, filename="名簿.xlsx")
    message.add_attachment(BODY.encode(), "application", "zip", filename=f"{NAME}.zip")
    message.add_attachment(BODY.encode(), "application", "pdf", filename="broken.pdf")
    message.preamble = EMAIL
    data = message.as_bytes()
    notices = desk.run("a.eml", data).err
    assert "attachments that cannot be read" in notices and "headers other than" in notices
    assert "cannot be checked" in desk.refusal("a.eml", data, "--check")
    output = read(desk.masked("a.eml", data))
    assert output.get_body(("html",)).get_content() == "<p><b>[PERSON]</b>です</p>\n"
    first, second, table, workbook = output.iter_attachments()
    assert first.get_content().get_content() == second.get_content().get_content() == MASKED_BODY
    assert table.get_filename() == "[PERSON]様_名簿.csv"
    assert table.get_payload(decode=True).decode("cp932") == "氏名,点数\n[PERSON],80\n"
    assert (
        openpyxl.load_workbook(io.BytesIO(workbook.get_content())).active["A2"].value == "[PERSON]"
    )


def test_files_inside_a_body_are_dropped(desk):
    lines = base64.encodebytes(BODY.encode() * 3).decode()
    message = mail(f"{BODY}\nContent-Transfer-Encoding: base64\n\n{lines}")
    assert lines[:20] not in read(desk.masked("a.eml", message.as_bytes())).get_content()


def test_a_nested_mail_in_base64(desk):
    data = b"Subject: x\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    output = read(desk.masked("a.eml", data + base64.encodebytes(mail().as_bytes())))
    assert output.get_content().get_content() == MASKED_BODY


def test_a_shifted_date_is_a_date_still(desk, monkeypatch):
    monkeypatch.setenv("PIIGATE_KEY", "0123456789abcdef" * 4)
    time = read(desk.masked("a.eml", mail().as_bytes(), "--shift-dates"))["Date"].datetime
    assert (time.hour, time.minute) == (9, 30) and time.date().isoformat() != "2024-04-12"


def test_an_mbox_keeps_its_mails_apart(desk, tmp_path):
    line = f"From {EMAIL} Fri Apr 12 09:30:00 2024\n".encode()
    (tmp_path / "out").write_bytes(desk.masked("-", (line + mail(cte="base64").as_bytes()) * 2))
    box = mailbox.mbox(tmp_path / "out")
    assert [read(one.as_bytes()).get_content() for one in box] == [MASKED_BODY] * 2
    box.close()


def test_a_pasted_mail_stays_text(desk):
    text = "From: %s\nSubject: ご相談\n\nよろしくお願いします。\n"
    assert desk.masked("a.txt", text % EMAIL) == text % "[EMAIL]"


@pytest.mark.parametrize("options", [(), ("--check",), ("--format", "text")])
def test_an_encoded_mail_inside_a_text_is_refused(desk, options):
    data = "転送します。\n\n".encode() + mail(cte="base64").as_bytes()
    assert "encoded mail" in desk.refusal("a.txt", data, *options)


NESTED = b"Content-Type: message/rfc822\n\n"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (BODY.encode(), "not a mail"),
        (NESTED * 40, "30 deep"),
        (NESTED * 3_000, "30 deep"),
        (b"Content-Type: multipart/mixed; boundary=a\n\n5p+P5pyo\n", "damaged"),
        (b"Content-Transfer-Encoding: base64\n\n5p+P5\n", "damaged"),
        (b"To: a\nbroken\nContent-Transfer-Encoding: base64\n\n5p+P5pyo\n", "damaged"),
        (b"Content-Type: application/pkcs7-mime\n\nMIAG\n", "encrypted"),
        (b"Content-Type: text/plain; charset=shift_jis\n\n\x81\n", "cannot be decoded"),
    ],
    ids=["text", "deep", "very deep", "no parts", "cut", "header", "encrypted", "bytes"],
)
def test_bad_mail_is_refused(desk, data, message):
    assert message in desk.refusal("a.eml", data)
