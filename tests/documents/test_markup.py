"""HTML and XML, read back with lxml."""

import base64
import html
import json
from urllib.parse import quote, unquote

import lxml.html
import pytest
from lxml import etree
from mask_desk import EMAIL, NAME, PHONE

REFERENCES = "".join(f"&#{ord(char)};" for char in NAME)
ESCAPES = json.dumps(NAME)[1:-1]
BASE64 = base64.b64encode(f"{NAME}様".encode()).decode()
PLACES_IN_HTML = {
    "text": f"<p>{NAME}様</p>",
    "inline": "<p><b>柏</b>木<span class=a>美</span><!-- x -->咲様</p>",
    "references": f"<p>{REFERENCES}様</p>",
    "title": f"<title>{NAME}様</title>",
    "author": f'<meta name="author" content="{NAME}">',
    "attribute": f"<img alt='{NAME}様' src=a.png><a title={NAME}様 class='{NAME}'>x</a>",
    "stray word": f"<p {NAME}様>x</p {NAME}様>",
    "link": f'<a href="find?name={quote(NAME)}">x</a><a href="mailto:{EMAIL}">y</a>',
    "comment": f"<!-- {NAME}様 --><![CDATA[{NAME}様]]><?php echo '{NAME}様' ?>",
    "script": f"<script>var a = '{ESCAPES}様', b = `{NAME}様`; // {NAME}様\n"
    f"/{NAME}/.test(a)</script>",
    "handler": f'<a onclick="show(&quot;{NAME}様&quot;)">x</a>',
    "style": f'<style>p::after {{ content: "{NAME}様" }}</style>',
    "form": f'<label>氏名</label><input value="{NAME}"><textarea>{NAME}様</textarea>',
    "option": f"<select><option>{NAME}様<option>なし</select>",
    "frame": f'<iframe srcdoc="&lt;p&gt;{NAME}様&lt;/p&gt;"></iframe>',
    "data": f'<a href="data:text/plain;base64,{BASE64}">x</a>',
    "ruby": "<p><ruby>柏木<rp>(</rp><rt>かしわぎ</rt><rp>)</rp>美咲<rt>みさき</ruby>様</p>",
    "no tag": f"<p>連絡先 <{EMAIL}> <{NAME}様></p>",
    "unclosed": f"<p>x<!-- {NAME}様",
    "set apart": f"<span>{PHONE}</span><span>12</span>",
}


def assert_hidden(text):
    text = unquote(html.unescape(text))
    for part in ("柏", "咲", "かしわぎ", "みさき", "misaki", "8841", ESCAPES[:6], BASE64):
        assert part not in text


def outline(tree):
    return [(node.tag, len(node.keys())) for node in tree.iter() if isinstance(node.tag, str)]


@pytest.mark.parametrize("place", PLACES_IN_HTML)
def test_a_name_is_hidden_anywhere_in_html(desk, place):
    page = f"<!DOCTYPE html>\n<html><body><p>案内</p>{PLACES_IN_HTML[place]}</body></html>"
    text = desk.masked("a.html", page)
    assert_hidden(text)
    page = page.replace(EMAIL, "[EMAIL]")  # lxml takes <misaki@example.jp> for an element
    assert outline(lxml.html.fromstring(text)) == outline(lxml.html.fromstring(page))


def test_markup_and_code_stay_as_written(desk):
    page = (
        "<!DOCTYPE html>\r\n<HTML lang=ja><style>p{color:#123456;width:1200px}</style>\r\n"
        "<script>if (a<b) el.on('click', {timeout: 30000})</script>"
        "<P CLASS='mori'>&copy; A&amp;B<br/><ruby>案内<rt>あんない</rt></ruby> %s様"
    )
    assert desk.masked("-", page % NAME) == page % "[PERSON]"


def test_json_in_a_script_or_an_attribute_stays_valid(desk):
    record = json.dumps({"patient_id": 10293847, "氏名": NAME})
    page = (
        f'<script>{record}</script><script>x = {record}</script><p data-a="{html.escape(record)}">'
    )
    tree = lxml.html.fromstring(desk.masked("a.html", page, "--style", "fill", "--fill", '</"'))
    first, second = (script.text for script in tree.iter("script"))
    for text in (first, second.removeprefix("x = "), tree.find(".//p").get("data-a")):
        assert json.loads(text) == {"patient_id": '</"', "氏名": '</"'}


PEOPLE = ["森 薫", "東 誠", "林 葵", "原 光", "南 翼", "岡 望"]


@pytest.mark.parametrize(
    ("name", "whole", "record"),
    [
        (
            "a.html",
            "<table><tr><th>氏名<th>収縮期血圧<th>診療科\n%s</table>",
            "<tr><td> <b>%s</b> <td>128<td>内科\n",
        ),
        ("a.html", "<table>%s</table>", "<tr><th>氏名</th><td>%s</td></tr>"),
        ("a.html", "<dl>%s</dl>", "<dt>氏名</dt><dd>%s</dd>"),
        ("a.xml", "<all>%s</all>", "<one><氏名>%s</氏名><収縮期血圧>128</収縮期血圧></one>\n"),
        ("a.xml", "<all>%s</all>", '<patient name="%s" dept="内科" bp="128"/>\n'),
        ("a.xml", "<all>%s</all>", '<field name="氏名">%s</field>\n'),
        ("a.xml", "<dict>%s</dict>", "<key>氏名</key><string>%s</string>\n"),
        (
            "a.xml",
            "<Table><Row><Cell><Data>氏名</Data></Cell><Cell><Data>診療科</Data></Cell></Row>%s</Table>",
            "<Row><Cell><Data>%s</Data></Cell><Cell><Data>内科</Data></Cell></Row>\n",
        ),
    ],
)
def test_tables_and_records_are_decided_by_column(desk, name, whole, record):
    text = whole % "".join(record % person for person in PEOPLE)
    assert desk.masked(name, text) == whole % (record % "[PERSON]" * len(PEOPLE))


@pytest.mark.parametrize("name", ["a.xml", "-"])
def test_a_name_is_hidden_anywhere_in_xml(desk, name):
    text = desk.masked(
        name,
        f"""<?xml version="1.0"?><!DOCTYPE r [<!ENTITY who "{NAME}様"><!-- {NAME}様 -->]>
<?note {NAME}様?><r xmlns="http://example.org/ns" xmlns:x="http://example.org/x" x:by='{NAME}様'>
<!-- {NAME}様 --><a>&who;</a><b2><![CDATA[<{NAME}様>]]></b2><c>{REFERENCES}様</c>
<d>本日、<em>柏</em>木<![CDATA[美]]>咲様が来院</d><p><r><t>柏木</t></r><r><t>美咲様</t></r></p>
<e>{BASE64}</e><{NAME}>1</{NAME}><f>{{"patient_id": 10293847}}</f></r>""",
    )
    assert_hidden(text)
    root = etree.fromstring(text.encode())
    assert root.nsmap == {None: "http://example.org/ns", "x": "http://example.org/x"}
    assert json.loads(root[-1].text) == {"patient_id": "[ID]"}


def test_a_fill_is_escaped_for_its_place(desk):
    xml = f'<r a="{NAME}様"><!--{NAME}様--><b2>{NAME}様</b2><c><![CDATA[{NAME}様]]></c></r>'
    fill = "]]>--<&\"'"
    root = etree.fromstring(desk.masked("a.xml", xml, "--style", "fill", "--fill", fill))
    assert root.get("a") == root[1].text == root[2].text == f"{fill}様"


@pytest.mark.parametrize("encoding", ["euc-jp", "shift_jis", "iso-2022-jp", "utf-16"])
def test_the_declared_encoding_is_kept(desk, encoding):
    xml = f'<?xml version="1.0" encoding="{encoding}"?>\n<r>本日、%s様が来院</r>'
    page = f'<meta charset="{encoding}">\n<p>本日、%s様が来院'
    for name, text in (("a.xml", xml), ("a.html", page)):
        assert (
            desk.masked(name, (text % NAME).encode(encoding)).decode(encoding) == text % "[PERSON]"
        )


def test_entities_are_neither_loaded_nor_expanded(desk, tmp_path):
    (tmp_path / "other.txt").write_text(f"{NAME}様", encoding="utf-8")
    xml = '<!DOCTYPE r SYSTEM "r.dtd" [<!ENTITY e SYSTEM "other.txt">]><r>&e;</r>'
    assert desk.run("a.xml", xml).out.decode() == xml
    assert desk.run("a.xml", xml, "--check").status == 0


def test_embedded_files_are_dropped_with_a_notice(desk):
    data = base64.b64encode(b"%PDF-1.4\n\xff" + bytes(90)).decode()
    page = f'<a href="data:application/pdf;base64,{data}">x</a>'
    result = desk.run("a.html", page)
    assert result.out.decode() == page.replace(data, "")
    assert "embedded as base64" in result.err
    assert "cannot be checked" in desk.refusal("a.html", page, "--check")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.xml", f"<r>\n<a>{NAME}</r>", "line 2: broken XML"),
        ("a.xml", "<a>" * 5_000 + "</a>" * 5_000, "200 levels"),
        ("a.html", "<div>" * 5_000, "200 levels"),
        ("a.html", b"\x89PNG\r\n\x1a\n\0\0", "a.html"),
    ],
    ids=["broken", "deep XML", "deep HTML", "binary"],
)
def test_bad_markup_is_refused(desk, name, text, message):
    assert message in desk.refusal(name, text)


@pytest.mark.parametrize(("name", "tag"), [("a.html", "div"), ("a.xml", "a"), ("a.xml", "x")])
def test_the_deepest_nesting_is_read(desk, name, tag):
    result = desk.run(name, f"<{tag}>あ " * 199 + f"{NAME}様" + f"</{tag}>" * 199)
    assert result.status == 0 and result.out.count(b"<") == 2 * 199
    assert_hidden(result.out.decode())


def test_a_name_alone_in_a_script_is_hidden_and_code_stays(desk):
    code = 'on("click", "hide", "change", "menu", "auto", "hidden", "main", "none", "resize")'
    page = f"<script>user('kobayashi'); var userName = 'watanabe'; {code}</script>"
    text = desk.masked("a.html", page)
    assert "kobayashi" not in text and "watanabe" not in text and code in text


def test_a_telephone_link_and_a_named_value_are_hidden_in_xml(desk):
    record = (
        '<a><telecom value="tel:0474228810"/><項目><名称>患者番号</名称><値>778812</値></項目></a>'
    )
    text = desk.masked("a.xml", record)
    assert "tel:[PHONE]" in text and "<値>[ID]</値>" in text


def test_a_number_in_boxes_is_hidden_and_scores_stay(desk):
    def row(cells):
        return "<tr>" + "".join(f"<td>{cell}" for cell in cells)

    assert "<td>4" not in desk.masked(
        "a.html", f"<p>個人番号</p><table>{row('482193750614')}</table>"
    )
    scores = f"<table>{row(f'問{n}' for n in range(1, 9))}{row('35421443')}</table>"
    assert desk.run("a.html", scores).out.decode() == scores
