import os

import pandas as pd
import pytest

import piigate


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "患者ID": [1001, None],
            "氏名": pd.Categorical(["山田太郎", None], ["山田太郎", "森健"]),
            "備考": ["山田より1001の件", None],
            "来院": pd.to_datetime(["2024-04-01", None]),
            "量": [1.5, 2],
            "他": [{"a": ["太郎", 1]}, True],
        }
    )


def test_a_frame(frame, listed):
    before = frame.copy()
    masked = piigate.mask_table(frame, detector=listed)
    expected = ["[ID]", "[PERSON]", "[PERSON]より[ID]の件", "[DATE]", 1.5, {"a": ["[PERSON]", 1]}]
    assert masked.iloc[0].tolist() == expected
    assert masked.iloc[1].isna().tolist() == [True] * 4 + [False] * 2
    assert masked["氏名"].cat.categories.tolist() == ["[PERSON]"]
    assert masked["量"].dtype == float
    pd.testing.assert_frame_equal(frame, before)


def test_series_index_and_column_names(listed):
    series = pd.Series(["123", "456"], [7, 7], name="患者ID")
    expected = pd.Series(["[ID]", "[ID]"], [7, 7], name="患者ID")
    pd.testing.assert_series_equal(piigate.mask_table(series, detector=listed), expected)
    masked = piigate.mask_table(pd.DataFrame({"森健": ["太郎"]}, ["山田太郎"]), detector=listed)
    assert masked.to_dict() == {"[PERSON]": {"[PERSON]": "[PERSON]"}}


@pytest.mark.parametrize("ids", [[1001, 1002], ["A1", "A2"]])
def test_a_pivot_table(listed, ids):
    pivot = pd.crosstab(pd.Series(["朝", "夕"], name="森健"), pd.Series(ids, name="患者ID"))
    masked = piigate.mask_table(pivot, detector=listed)
    assert masked.columns.tolist() == ["[ID]", "[ID]"]
    assert (masked.index.name, masked.columns.name) == ("[PERSON]", "患者ID")
    assert pivot.index.name == "森健"


def test_a_bare_key_is_read_with_its_column(listed):
    masked = piigate.mask_table(pd.Series([{"id": 123}], name="patient"), detector=listed)
    assert masked.tolist() == [{"id": "[ID]"}]


def test_empty_and_misspelt(frame, listed):
    assert piigate.mask_table(frame[:0], detector=listed).shape == (0, 6)
    with pytest.raises(piigate.InputError, match="no column"):
        piigate.mask_table(frame, detector=listed, columns="備行")


def test_two_dask_workers_load_the_detector_once_each(listed, tmp_path, monkeypatch):
    import dask.dataframe as dd
    from distributed import Client, LocalCluster

    frame = pd.DataFrame({"患者ID": map(str, range(1000, 1040)), "備考": "山田太郎に連絡"})
    options = {"detector": listed, "style": "pseudonym", "key": "0123456789abcdef"}
    expected = piigate.mask_table(frame, **options)
    monkeypatch.setenv("LOADS_LOG", str(tmp_path / "loads"))
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with (
        LocalCluster(n_workers=2, threads_per_worker=2, **local) as cluster,
        Client(cluster) as client,
    ):
        parts = dd.from_pandas(frame, npartitions=8)
        masked = parts.map_partitions(piigate.mask_table, **options).compute()
        workers = set(client.run(os.getpid).values())
    assert masked.to_dict() == expected.to_dict()
    loads = list(map(int, (tmp_path / "loads").read_text("utf-8").split()))
    assert sorted(pid for pid in loads if pid != os.getpid()) == sorted(workers)


def test_a_frame_is_decided_as_its_file_is(command, tmp_path):
    frame = pd.DataFrame(
        {
            "KANJA_NO": [10231, 10232, 10233],
            "BIRTH": [19500121, 19621103, 19480730],
            "判定": ["良", "可", "良"],
            "AMY": [80, 95, 102],
        }
    )
    saved = command(stdin=frame.to_csv(index=False), detector=None).out.decode()
    assert piigate.mask_table(frame).to_csv(index=False) == saved
    assert "[ID],[DATE],良,80" in saved


def test_a_column_named_like_a_letter(listed):
    frame = pd.DataFrame({"氏名": ["山田太郎"], "A": ["森健"]})
    masked = piigate.mask_table(frame, detector=listed, skip_columns="A")
    assert masked.iloc[0].tolist() == ["[PERSON]", "森健"]


def test_dask_decides_once_and_keeps_no_index_value(listed):
    import dask.dataframe as dd

    index = pd.Index([f"K{n}" for n in range(1000, 1040)], name="患者ID")
    frame = pd.DataFrame({"生年月日": [None] * 37 + [19500121, 19621103, 19480730]}, index)
    frame["性別"], frame["体温"] = pd.Categorical(["男", "女"] * 20), 36.5
    masked = piigate.mask_table(dd.from_pandas(frame, npartitions=8), detector=listed)
    assert set(masked.divisions) == {None}
    parts = [part.compute() for part in masked.partitions]
    assert all(part.dtypes.equals(masked.dtypes) for part in parts)
    whole = pd.concat(parts)
    assert set(whole.index) == {"[ID]"} and whole["生年月日"].dropna().tolist() == ["[DATE]"] * 3
    assert whole["体温"].dtype == float
    series = piigate.mask_table(dd.from_pandas(frame["生年月日"], npartitions=2), detector=listed)
    assert series.compute().iloc[-1] == "[DATE]"
    with pytest.raises(piigate.InputError, match="pseudonym"):
        piigate.mask_table(dd.from_pandas(frame, npartitions=8), style="number")
