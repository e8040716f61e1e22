"""Word files written as markup, since no library can put text in every place that holds it."""

from office_files import MARK, NAME, pack

_OPEN_XML = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_OPEN_XML}/officeDocument/2006/relationships"
_SHAPE = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
_NAMESPACES = (
    f'xmlns:w="{_OPEN_XML}/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}" '
    f'xmlns:m="{_OPEN_XML}/officeDocument/2006/math" xmlns:a="{_OPEN_XML}/drawingml/2006/main" '
    f'xmlns:wp="{_OPEN_XML}/drawingml/2006/wordprocessingDrawing" xmlns:wps="{_SHAPE}" '
    f'xmlns:mc="{_OPEN_XML}/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:o="urn:schemas-microsoft-com:office:office" xmlns:x="urn:unknown"'
)
_ROOTS = {"header": "hdr", "footer": "ftr"}
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"


def run(text, font=""):
    return f'<w:r><w:rPr>{font}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*pieces):
    """Of markup, or of text that becomes a run."""
    return f"<w:p>{''.join(p if p.startswith('<') else run(p) for p in pieces)}</w:p>"


def cell(content, settings=""):
    content = content if content.startswith("<") else paragraph(content)
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{content}</w:tc>"


def table(*rows):
    """Each row is a list of texts, or of what `cell` gave."""
    cells = ["".join(c if c.startswith("<w:tc>") else cell(c) for c in row) for row in rows]
    sides = ("top", "left", "bottom", "right", "insideH", "insideV")
    borders = "".join(f'<w:{side} w:val="single" w:sz="4"/>' for side in sides)
    grid = '<w:gridCol w:w="2000"/>' * max(map(len, rows))
    return (
        f"<w:tbl><w:tblPr><w:tblBorders>{borders}</w:tblBorders></w:tblPr>"
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"
    )


def field(code, shown="", data=""):
    """`code` is a text, or a list of its runs' texts and of nested fields."""
    pieces = [code] if isinstance(code, str) else code
    return (
        f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>'
        + "".join(
            p if p[0] == "<" else f"<w:r><w:instrText>{p}</w:instrText></w:r>" for p in pieces
        )
        + (f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{run(shown)}' if shown else "")
        + '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def ruby(base, reading):
    return (
        '<w:r><w:ruby><w:rubyPr><w:rubyAlign w:val="center"/><w:hps w:val="10"/>'
        '<w:hpsRaise w:val="18"/><w:hpsBaseText w:val="21"/><w:lid w:val="ja-JP"/></w:rubyPr>'
        f"<w:rt>{run(reading)}</w:rt><w:rubyBase>{run(base)}</w:rubyBase></w:ruby></w:r>"
    )


def drawing(uri, content, description=""):
    return (
        '<w:drawing><wp:inline><wp:extent cx="1800000" cy="400000"/>'
        f'<wp:docPr id="1" name="Shape1" {description}/><a:graphic><a:graphicData uri="{uri}">'
        f"{content}</a:graphicData></a:graphic></wp:inline></w:drawing>"
    )


def text_box(text, description=""):
    """As Word saves it: once more for older programs."""
    content = f"<w:txbxContent>{paragraph(text)}</w:txbxContent>"
    shape = (
        '<wps:wsp><wps:cNvSpPr txBox="1"/><wps:spPr><a:prstGeom prst="rect"/><a:ln><a:solidFill>'
        '<a:srgbClr val="FF0000"/></a:solidFill></a:ln></wps:spPr>'
        f"<wps:txbx>{content}</wps:txbx><wps:bodyPr/></wps:wsp>"
    )
    return (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="wps">{drawing(_SHAPE, shape, description)}'
        f"</mc:Choice><mc:Fallback><w:pict><v:rect><v:textbox>{content}</v:textbox></v:rect>"
        "</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )


def write(path, body, *, others=None, link="", **parts):
    """`parts` gives content by the kind of part, such as `header`; `others` gives whole files."""
    margins = "".join(
        f'<w:{kind}Reference w:type="default" r:id="{kind}"/>' for kind in _ROOTS if kind in parts
    )
    contents = {"document": f"<w:body>{body}<w:sectPr>{margins}</w:sectPr></w:body>", **parts}
    files = {}
    types = f'<Default Extension="rels" ContentType="{_TYPE}"/>'
    for kind, content in contents.items():
        root = _ROOTS.get(kind, kind)
        files[f"word/{kind}.xml"] = f"<w:{root} {_NAMESPACES}>{content}</w:{root}>"
        ending = "document.main" if kind == "document" else kind
        types += f'<Override PartName="/word/{kind}.xml" ContentType="{_TYPE}.{ending}+xml"/>'
    targets = {kind: f'Target="{kind}.xml"' for kind in parts}
    if link:
        targets["hyperlink"] = f'Target="{link}" TargetMode="External"'
    files["word/_rels/document.xml.rels"] = _relations(targets)
    files["_rels/.rels"] = _relations({"officeDocument": 'Target="word/document.xml"'})
    files["[Content_Types].xml"] = (
        f'<Types xmlns="{_OPEN_XML}/package/2006/content-types">{types}</Types>'
    )
    pack(path, files | (others or {}))


def _relations(targets):
    items = "".join(
        f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" {target}/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">{items}</Relationships>'


def _control(settings, text="未選択"):
    return paragraph(
        f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"
    )


def _noted(kind, text, attributes=""):
    return {
        "body": paragraph("注", f'<w:r><w:{kind}Reference w:id="2"/></w:r>'),
        f"{kind}s": f'<w:{kind} w:id="2" {attributes}>{paragraph(text)}</w:{kind}>',
    }


def masked_places(text):
    """The arguments of `write` that put a text in each place where it is masked and stays."""
    bodies = {
        "runs": paragraph(run(text[0], "<w:b/>"), "<w:proofErr/>", text[1:3], text[3:]),
        "hidden text": paragraph(run(text, "<w:vanish/>")),
        "table": table(["区分", "備考"], ["新規", text]),
        "nested table": table(["区分", cell(table(["備考", text]) + "<w:p/>")]),
        "text box": paragraph(text_box(text)),
        "old text box": paragraph(
            '<w:r><w:pict><v:rect style="width:99pt;height:30pt"><v:textbox><w:txbxContent>'
            f"{paragraph(text)}</w:txbxContent></v:textbox></v:rect></w:pict></w:r>"
        ),
        "watermark": paragraph(
            f'<w:r><w:pict><v:shape><v:textpath string="{text}"/></v:shape></w:pict></w:r>'
        ),
        "alternative text": paragraph(text_box("図", f'descr="{text}" title="{text}"')),
        "ruby base": paragraph(ruby(text[:2], "よみ"), ruby(text[2:], "かた")),
        "ruby": paragraph(ruby("本人", text)),
        "ruby field": paragraph(field(rf"EQ \* jc2 \* hps10 \o\ad(\s\up 9(よみ),{text})")),
        "equation field": paragraph(field(rf"EQ \o\ac(○,{text})")),
        "button field": paragraph(field(f"MACROBUTTON NoMacro {text}")),
        "insertion": paragraph(text[:2], f"<w:ins>{run(text[2:])}</w:ins>"),
        "field result": paragraph(field("MERGEFIELD name", text)),
        "simple field": paragraph(f'<w:fldSimple w:instr="AUTHOR">{run(text)}</w:fldSimple>'),
        "form field": paragraph(
            field(
                "FORMDROPDOWN",
                data=f'<w:ffData><w:ddList><w:listEntry w:val="{text}"/></w:ddList></w:ffData>',
            )
        ),
        "content control": _control("<w:text/>", text),
        "control's title": _control(f'<w:alias w:val="{text}"/><w:tag w:val="{text}"/>'),
        "control's list": _control(f'<w:comboBox><w:listItem w:value="{text}"/></w:comboBox>'),
        "link's tip": paragraph(
            f'<w:hyperlink w:anchor="_top" w:tooltip="{text}">{run("先頭")}</w:hyperlink>'
        ),
        "smart tag": paragraph(f"<w:smartTag>{run(text)}</w:smartTag>"),
        "maths": paragraph(f"<m:oMath><m:r><m:t>{text}</m:t></m:r></m:oMath>"),
    }
    level = f'<w:lvl w:ilvl="0"><w:lvlText w:val="{text}%1"/></w:lvl>'
    return {name: {"body": body} for name, body in bodies.items()} | {
        "header": {"body": "", "header": paragraph(text)},
        "footer": {"body": "", "footer": paragraph(text)},
        "footnote": _noted("footnote", text),
        "endnote": _noted("endnote", text),
        "comment": _noted("comment", text),
        "numbering": {
            "body": "",
            "numbering": f'<w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>',
        },
    }


def dropped_places(text):
    """Likewise for each place that is dropped, whatever it holds."""
    deleted = f"<w:r><w:delText>{text}</w:delText></w:r>"
    bodies = {
        "deletion": paragraph(f"<w:del>{deleted}</w:del>"),
        "move": paragraph(f"<w:moveFrom>{run(text)}</w:moveFrom>"),
        "deleted row": table([text, "a"]).replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>"),
        "change's author": paragraph(f'<w:ins w:author="{text}">{run("追記")}</w:ins>'),
        "format's author": paragraph(run("太字", f'<w:rPrChange w:author="{text}"/>')),
        "field code": paragraph(field(['HYPERLINK "file:///', text[:2], text[2:], '"'], "資料")),
        "nested field": paragraph(field(["IF ", field("AUTHOR", text), " = 1"], "該当")),
        "index entry": paragraph(field(f'XE "{text}"')),
        "bookmark": paragraph(f'<w:bookmarkStart w:id="1" w:name="{text}"/>', "本文"),
        "reference": paragraph(field(rf"REF {text} \h", "上記")),
        "anchor": paragraph(f'<w:hyperlink w:anchor="{text}">{run("別紙")}</w:hyperlink>'),
        "picture": paragraph(f"<w:r>{drawing('picture', '<x:pic/>', f'descr={text!r}')}</w:r>"),
        "object": paragraph(
            f'<w:r><w:object><v:shape id="{text}" alt="{text}"><v:imagedata o:title="{text}"/>'
            "</v:shape></w:object></w:r>"
        ),
        "unknown element": paragraph(f"<x:note>{text}</x:note>"),
        "unknown attribute": f'<w:p x:title="{text}"/>',
        "editor": f'<w:permStart w:id="1" w:ed="{text}"/>',
    }
    files = ("docProps/core.xml", "docProps/custom.xml", "customXml/item1.xml")
    files += ("word/glossary/document.xml", "word/charts/chart1.xml", "word/diagrams/data1.xml")
    link = paragraph(f'<w:hyperlink r:id="hyperlink">{run("連絡先")}</w:hyperlink>')
    return {
        **{name: {"body": body} for name, body in bodies.items()},
        **{name: {"body": "", "others": {name: f"<a>{text}</a>"}} for name in files},
        "link": {"body": link, "link": f"mailto:{text}"},
        "comment's author": _noted("comment", "確認", f'w:author="{text}" w:initials="{text}"'),
        "unused note": _noted("footnote", text) | {"body": ""},
        "variable": {"body": "", "settings": f'<w:docVars><w:docVar w:val="{text}"/></w:docVars>'},
        "style": {
            "body": "",
            "styles": f'<w:style w:styleId="{text}"><w:name w:val="{text}"/></w:style>',
        },
    }


def write_crowded(path):
    """A name in every place that is masked, and an unknown word in the dropped ones of the body."""
    places = [*dropped_places(MARK).values(), *masked_places(NAME).values()]
    arguments = {key: value for place in places for key, value in place.items()}
    binary = ("word/media/image1.png", "word/embeddings/book.xlsx", "word/vbaProject.bin")
    arguments["others"] = dict.fromkeys((*binary, "docProps/thumbnail.jpeg"), MARK)
    arguments["body"] = "".join(place["body"] for place in places)
    write(path, **arguments)
