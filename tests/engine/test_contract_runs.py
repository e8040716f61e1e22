"""The contract's rotating sample, its tolerance and its drawn text; and detectors over HTTP."""

import json
import random
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import tenacity
from workbench import NAMES, record

from piigate import InputError
from piigate.detection import remote
from piigate.gating import contract_noise, contract_sample, contract_texts
from piigate.gating.suite import Suite
from piigate.project import Project

PATTERNS = {"PERSON": "|".join(NAMES), "PHONE": r"090-\d+-\d+", "DATE": r"\d+月\d+日"}


class Service(ThreadingHTTPServer):
    """Slow, noisy, and answering 429 now and then."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.random, self.lock = random.Random(0), threading.Lock()
        self.noise, self.refusals, self.status = 0.0, 0.2, 429
        self.busy = self.busiest = self.requests = 0


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"]
        with service.lock:
            service.requests += 1
            service.busy += 1
            service.busiest = max(service.busiest, service.busy)
            refused = service.random.random() < service.refusals
            spans = [
                {"start": match.start(), "end": match.end(), "entity_type": label}
                for label, pattern in PATTERNS.items()
                for match in re.finditer(pattern, text)
                if service.random.random() >= service.noise
            ]
        time.sleep(0.003)
        with service.lock:
            service.busy -= 1
        self.send_response(service.status if refused else 200, "quoting 青木花子")
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps(spans).encode())

    def send_response(self, code, message):
        self.send_response_only(code, ascii(message))


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setattr(remote, "BACKOFF", tenacity.wait_none())
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Service() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def contract(bench, name):
    """The faults of one live run by probe, and its coverage."""
    [run] = Suite(project=Project(bench.root), candidate=name, live=True).contracts
    return {k: v for k, v in run._probed()["faults"].items() if v}, run.coverage


def test_an_endpoint_is_asked_a_few_at_a_time_and_retried(service):
    found = remote.endpoint(service.url, concurrency=3)([*NAMES, " "])
    assert found == [[{"start": 0, "end": 4, "entity_type": "PERSON"}]] * len(NAMES) + [[]]
    assert service.requests > len(NAMES)
    assert 1 < service.busiest <= 3


def test_an_async_client_is_bounded_and_retried_too(service):
    httpx = pytest.importorskip("httpx2")
    client = httpx.AsyncClient(trust_env=False)

    async def find(text):
        return (await client.post(service.url, json={"text": text})).raise_for_status().json()

    detect = remote.per_text(find, concurrency=2)
    assert all(detect(NAMES)) and all(detect(NAMES))
    assert service.busiest <= 2


@pytest.mark.parametrize(("status", "requests"), [(429, 3), (401, 1)])
def test_an_endpoint_that_keeps_refusing_fails_with_its_status(service, status, requests):
    service.refusals, service.status = 1, status
    with pytest.raises(InputError, match=f"service answered HTTP {status}(, 3 times)?$"):
        remote.endpoint(service.url, attempts=3)(["青木花子"])
    assert service.requests == requests


def test_an_endpoint_that_does_not_answer_in_time(service):
    with pytest.raises(InputError, match=r"did not answer .*2 times"):
        remote.endpoint(service.url, attempts=2, timeout=0.0005)(["青木花子"])


def test_a_noisy_service_within_its_tolerance_always_passes_and_a_change_fails(bench, service):
    code = f"from piigate.detection.remote import endpoint\ndetect = endpoint({service.url!r})\n"
    (bench.root / "detectors" / "served.py").write_text(f"{code}HEAVY = True\n", encoding="utf-8")
    bench.criteria("tolerance = 0.0", "tolerance = 0.05")
    service.noise = 0.04
    bench.run("predict", "served")
    assert [contract(bench, "served")[0] for _ in range(8)] == [{}] * 8
    service.noise = 0.5
    assert "cache" in contract(bench, "served")[0]


def test_a_detector_that_repeats_itself_gets_no_margin(bench, monkeypatch):
    body = "import os; return [find(t) if t[2:4] != os.getenv('SKIP') else [] for t in texts]"
    bench.detector("next", body=body)
    bench.criteria("tolerance = 0.0", "tolerance = 0.02")
    monkeypatch.setenv("SKIP", "17")  # 3 of 90 spans
    assert len(contract(bench, "next")[0]["cache"]) == 3


def test_the_margin_is_the_binomial_quantile():
    # Of ten fair coins, all show heads with a chance of 1/1024; of twenty, 19 or more with 2e-5.
    assert contract_noise.by_chance(10, 0.5) == 10
    assert contract_noise.by_chance(20, 0.5) == 18
    assert 5000 < contract_noise.by_chance(100_000, 0.05) < 5300


def test_runs_take_parts_in_turn_and_stay_on_one_that_fails(bench, monkeypatch):
    body = "import os; return [[] if os.getenv('SKIP', '?') in t else find(t) for t in texts]"
    bench.add("many", [record(f"m{n}", f"{{PERSON:{NAMES[9]}}}({n})") for n in range(200)])
    bench.detector("next", body=body, extra="HEAVY = True")
    bench.criteria("tolerance = 0.0", "tolerance = 0.0\nheavy_characters = 1000")
    contract_sample.set_turn(Project(bench.root), "next", 0)
    monkeypatch.setenv("SKIP", "(7)")
    runs = [contract(bench, "next") for _ in range(5)]
    assert re.match(r"reran 3\d\.\d% of the characters \(\d+ of \d+ documents\)", runs[0][1])
    failed = [bool(faults) for faults, _ in runs]
    assert failed == sorted(failed) and failed[2]


@pytest.mark.parametrize(
    ("probe", "is_fatal", "shrunk"),
    [
        ("empty", lambda text: not text, "''"),
        ("unicode", lambda text: "㈱" in text, "'㈱'"),
        ("unicode", lambda text: "@" in text and "田" in text, None),  # in no fixed text
    ],
)
def test_a_failure_names_the_probe_and_the_same_shrunk_input(probe, is_fatal, shrunk):
    def run(texts):
        if any(map(is_fatal, texts)):
            raise InputError("it broke")

    [message] = {contract_texts.failure(probe, run, 50) for _ in range(2)}
    shown = re.fullmatch(f"the {probe} probe fails on the text (.*): it broke", message)[1]
    assert shown == shrunk or (
        shrunk is None and sorted(shown[1:-1]) == sorted("田中さんa@example.jp")
    )
