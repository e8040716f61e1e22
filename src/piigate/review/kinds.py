"""The labels as a reviewer knows them."""

from typing import NamedTuple


class Kind(NamedTuple):
    name: str
    marked: str = ""
    unmarked: str = ""


KINDS = {
    "PERSON": Kind(
        "氏名",
        "名字だけ、名前だけ、ふりがな、あだ名も。家族や職員の名前も",
        "「様」「さん」「先生」の部分、A氏、橋本病などの病名",
    ),
    "ADDRESS": Kind("住所", "丁目や番地まである住所。郵便番号、建物名、部屋番号も"),
    "PHONE": Kind("電話", "電話とFAXの番号。施設や会社の番号も"),
    "EMAIL": Kind("メール", "メールアドレス。施設や会社のものも"),
    "ID": Kind("番号", "患者番号、保険証、マイナンバー、口座、車のナンバーなど", "製品の型番"),
    "DATE": Kind("日付", "「月と日」か「年と月」がわかる日付", "時刻、曜日、期間、「昨日」"),
    "AGE": Kind("年齢", "72歳、80代、生後3か月", "妊娠週数、学年"),
    "REGION": Kind("地名", "番地のない地名。国名も", "「日本語」など"),
    "OCCUPATION": Kind("職業", "その人の仕事。学生、無職、ケアマネも", "課長、担当、主治医、Ns."),
    "ORGANIZATION": Kind("組織名", "名前のある病院、施設、会社、学校、役所", "当院、部署名だけ"),
}


def kind_of(label: str) -> Kind:
    """A project's own label is shown as it is."""
    return KINDS.get(label, Kind(label))
