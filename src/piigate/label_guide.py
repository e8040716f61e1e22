"""The labels as a reviewer knows them."""

from typing import NamedTuple


class LabelGuide(NamedTuple):
    name: str
    marked: str = ""
    unmarked: str = ""


GUIDES = {
    "PERSON": LabelGuide(
        "氏名",
        "名字だけ、名前だけ、ふりがな、あだ名も。家族や職員の名前も",
        "「様」「さん」「先生」の部分、A氏、橋本病などの病名",
    ),
    "ADDRESS": LabelGuide("住所", "丁目や番地まである住所。郵便番号、建物名、部屋番号も"),
    "PHONE": LabelGuide("電話", "電話とFAXの番号。施設や会社の番号も"),
    "EMAIL": LabelGuide("メール", "メールアドレス。施設や会社のものも"),
    "ID": LabelGuide(
        "番号", "患者番号、保険証、マイナンバー、口座、車のナンバーなど", "製品の型番"
    ),
    "DATE": LabelGuide("日付", "「月と日」か「年と月」がわかる日付", "時刻、曜日、期間、「昨日」"),
    "AGE": LabelGuide("年齢", "72歳、80代、生後3か月", "妊娠週数、学年"),
    "REGION": LabelGuide("地名", "番地のない地名。国名も", "「日本語」など"),
    "OCCUPATION": LabelGuide(
        "職業", "その人の仕事。学生、無職、ケアマネも", "課長、担当、主治医、Ns."
    ),
    "ORGANIZATION": LabelGuide(
        "組織名", "名前のある病院、施設、会社、学校、役所", "当院、部署名だけ"
    ),
    "SECRET": LabelGuide(
        "暗証", "パスワード、暗証番号、認証コード、APIキー", "「パスワード」などの見出し"
    ),
    "URL": LabelGuide("URL", "ウェブのアドレスとIPアドレス。公開されているものも"),
}


def guide_to(label: str) -> LabelGuide:
    """A project's own label is shown as it is."""
    return GUIDES.get(label, LabelGuide(label))
