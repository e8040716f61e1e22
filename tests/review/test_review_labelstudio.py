import json
from xml.etree import ElementTree

import pytest
from review_desk import marked

from piigate import InputError, read_gold

TEXT = "𠮷田さん😀\r\n梶\n花子と佐藤"


def test_tasks_count_code_points_and_fit_their_interface(desk):
    tasks = desk.review(desk.texts(TEXT + " https://a.jp"), name="tasks.json")
    view = ElementTree.parse(desk.folder / "tasks.xml").getroot()
    (task,) = tasks.tasks
    regions = task["predictions"][0]["result"]
    assert [(r["value"]["start"], r["value"]["end"]) for r in regions[:2]] == [(0, 2), (12, 14)]
    for region in regions:
        value = region["value"]
        assert task["data"]["text"][value["start"] : value["end"]] == value["text"]
        assert region["from_name"] == view.find("Labels").get("name")
        assert region["to_name"] == view.find("Text").get("name")
        assert value["labels"][0] in [label.get("value") for label in view.iter("Label")]


def test_an_export_is_gold_with_the_original_text(desk):
    tasks = desk.review(desk.texts(TEXT), name="tasks.json")
    tasks.submit(tasks.tasks[0], ("\n梶\n花子", "PERSON"), ("𠮷田さん", "PERSON"))
    (document,) = read_gold(tasks.export())
    assert marked(document) == "{PERSON:𠮷田さん}😀\r\n{PERSON:梶\n花子}と{PERSON:佐藤}"


def test_only_submitted_tasks_count(desk, project):
    tasks = desk.review(desk.texts("佐藤", "二", "三", "四"), name="tasks.json")
    tasks.submit(tasks.task_with("佐藤"))
    tasks.submit(tasks.task_with("二"), was_cancelled=True)
    tasks.submit(tasks.task_with("三"), bulk_created=True)
    said = desk.run("add", tasks.export(), "--name", "ward")
    assert "1 document, 1 span, regression, private" in said and "Left out 3 " in said
    assert "nothing in it is checked" in desk.run("add", tasks.path, "--name", "x", status=2)


def test_annotations_copied_from_predictions_are_not_checked(desk):
    tasks = desk.review(desk.texts("佐藤", "二"), name="tasks.json")
    tasks.submit(tasks.task_with("佐藤"), parent_prediction=1, lead_time=None)
    tasks.submit(tasks.task_with("二"), parent_prediction=2, lead_time=1.5)
    assert [document.text for document in read_gold(tasks.export())] == ["二"]


def test_disagreeing_annotations_need_a_ground_truth(desk):
    tasks = desk.review(desk.texts("梶さん"), name="tasks.json")
    (task,) = tasks.tasks
    tasks.submit(task)
    tasks.submit(task, ("梶", "PERSON"))
    with pytest.raises(InputError, match="task 101: its annotations disagree"):
        list(read_gold(tasks.export()))
    task["annotations"][1]["ground_truth"] = True
    assert [marked(d) for d in read_gold(tasks.export())] == ["{PERSON:梶}さん"]


def test_utf16_offsets_and_edited_text_are_refused(desk):
    tasks = desk.review(desk.texts("𠮷さんと梶さん"), name="tasks.json")
    (task,) = tasks.tasks
    tasks.submit(task, ("梶", "PERSON"))
    task["annotations"][0]["result"][0]["value"].update(start=5, end=6)
    with pytest.raises(InputError, match=r"task 101: .* not what stands there"):
        list(read_gold(tasks.export()))
    task["data"]["text"] += " "
    with pytest.raises(InputError, match="task 101: its text was edited"):
        list(read_gold(tasks.export()))


def test_a_project_that_piigate_did_not_start_is_gold_but_no_sample(desk):
    region = {"type": "labels", "value": {"start": 0, "end": 1, "labels": ["PERSON"]}}
    task = {"id": 5, "data": {"text": "梶さん"}, "annotations": [{"result": [region]}]}
    path = desk.folder / "theirs.json"
    path.write_text(json.dumps([task], indent=2, ensure_ascii=False), encoding="utf-8-sig")
    assert [(d.id, marked(d)) for d in read_gold(path)] == [("5", "{PERSON:梶}さん")]
    assert "not one sample" in desk.run("audit", path, status=2)


@pytest.mark.parametrize(
    ("contents", "advice"),
    [
        ('[{"data": {"text": "梶"}, "annotations": 1}]', "not an array of Label Studio tasks"),
        ('[{"data": {"text": "梶', "cut short"),
        ("[1]", "must be a JSON object"),
    ],
)
def test_another_kind_of_json_is_refused(desk, contents, advice):
    (desk.folder / "min.json").write_text(contents, encoding="utf-8")
    with pytest.raises(InputError, match=advice) as error:
        list(read_gold("min.json"))
    assert "梶" not in str(error.value)


def test_json_lines_named_json_is_still_read(desk):
    (desk.folder / "gold.json").write_text('{"text": "a", "spans": []}\n', encoding="utf-8")
    assert [document.text for document in read_gold("gold.json")] == ["a"]
