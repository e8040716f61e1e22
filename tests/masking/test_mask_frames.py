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
