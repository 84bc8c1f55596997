"""A real Oxigraph server, behind a proxy of our own that asks for credentials or misbehaves."""

import threading
import weakref
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from kgplugin import InputError, KnowledgeGraph
from kgplugin.garbage_collection import without_collecting
from kgplugin.store import StoreError
from kgplugin.store.backends import endpoint, remote, staging
from kgplugin.store.backends.changes import Change


@pytest.fixture
def proxy(oxigraph):
    """Set `.rule` to a function of the request that gives a status to answer with, "drop", or None to pass it on."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if (verdict := server.rule(self)) is None:
                self.pass_on()
            elif verdict != "drop":
                self.send_response(verdict)
                self.send_header("WWW-Authenticate", 'Basic realm="test"')
                self.end_headers()

        def pass_on(self):
            url, headers = oxigraph.removesuffix("/query") + self.path, dict(self.headers)
            answer = requests.request(self.command, url, data=self.body, headers=headers, timeout=60)
            self.send_response(answer.status_code)
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(answer.content)

        do_GET = do_POST = handle_any

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.rule = f"http://127.0.0.1:{server.server_port}/query", lambda _: None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("variables", "header"),
    [({"USER": "ann", "PASSWORD": "s3cret"}, "Basic YW5uOnMzY3JldA=="), ({"TOKEN": "s3cret"}, "Bearer s3cret")],
)
def test_credentials_come_from_the_environment(proxy, book, monkeypatch, everything, variables, header):
    proxy.rule = lambda request: None if request.headers["Authorization"] == header else 401
    with pytest.raises(StoreError, match="set KGPLUGIN_USER"):
        KnowledgeGraph(proxy.url).load(book)
    for name, value in variables.items():
        monkeypatch.setenv(f"KGPLUGIN_{name}", value)
    kg = KnowledgeGraph(proxy.url)
    assert kg.load(book).facts == len(kg.query("provenance"))
    assert "s3cret" not in str(everything(kg))


def test_a_password_in_the_url_stays_out_of_messages(proxy):
    proxy.rule = lambda _: 403
    with pytest.raises(StoreError) as caught:
        KnowledgeGraph(proxy.url.replace("//", "//ann:s3cret@")).graphs()
    assert "s3cret" not in str(caught.value)
    with pytest.raises(InputError) as caught:
        KnowledgeGraph(proxy.url.replace("//", "//ann:s3cret/@"))
    assert "s3cret" not in str(caught.value)


def test_passing_trouble_is_retried(proxy, book):
    trouble = iter([503, None, None, "drop"])
    proxy.rule = lambda request: next(trouble, None) if request.command == "POST" else None
    assert KnowledgeGraph(proxy.url).load(book).state == "new"


def test_a_retry_leaves_no_answer_for_another_thread_to_collect(proxy):
    trouble, kg = iter(["drop"]), KnowledgeGraph(proxy.url)
    proxy.rule = lambda _: next(trouble, None)

    def ask():
        kept = set()
        return kg.graphs(), weakref.ref(kept)

    with without_collecting():
        graphs, kept = ask()
        assert (graphs, kept()) == ([], None)


def test_a_server_that_does_not_answer_times_out(proxy, monkeypatch):
    monkeypatch.setenv("KGPLUGIN_TIMEOUT", "0.05")
    monkeypatch.setattr(endpoint, "RETRIES", 0)
    released = threading.Event()
    proxy.rule = lambda _: released.wait() and "drop"
    with pytest.raises(StoreError, match="no answer in time"):
        KnowledgeGraph(proxy.url).graphs()
    released.set()


def test_a_server_with_a_size_limit_gets_smaller_pieces_and_fails_only_what_cannot_fit(proxy, invent):
    proxy.rule = lambda request: 413 if len(request.body) > 200_000 else None
    kg = KnowledgeGraph(proxy.url)
    kg.submit("wide.txt", invent("wide.txt", 2).read_bytes() + b"\n" * 200_000)
    kg.submit("long.txt", invent("long.txt", 1, 30).read_bytes())
    wide, long = kg.run_pending()
    assert (wide.state, "HTTP 413" in wide.error) == ("failed", True)
    assert long.facts == len(kg.query("provenance")) > 0


@pytest.mark.parametrize("staged", [False, True])
def test_a_dropped_connection_leaves_the_old_graph(proxy, oxigraph, book, monkeypatch, staged):
    monkeypatch.setattr(endpoint, "RETRIES", 0)
    monkeypatch.setattr(staging, "PIECE", 100)
    kg, reader, pieces = KnowledgeGraph(proxy.url), KnowledgeGraph(oxigraph), []
    kg.load(book)
    before = len(reader.query("people")), reader.graphs()
    book.write_text("PREFACE\n\n" + book.read_text())

    def rule(request):
        if request.path.startswith("/store"):
            pieces.append((len(reader.query("people")), reader.graphs()))
            return "drop" if len(pieces) == 5 else None
        return (413 if staged else "drop") if request.path == "/update" and len(request.body) > 5000 else None

    proxy.rule = rule
    with pytest.raises(StoreError, match="the connection failed"):
        kg.load(book)
    assert [*pieces, (len(reader.query("people")), reader.graphs())] == [before] * (1 + 5 * staged)
    if staged:
        assert kg.load(book).state == "replaced"
        assert len(reader.query("people")) == before[0]
        assert not [name for name in reader.backend.graph_names() if "staging" in name]


def recorded_writes(kg, monkeypatch):
    """Each write that the store's client sends from now on, as a function that sends it once more."""
    writes, send = [], kg.backend.endpoint.send

    def record(method, url, **request):
        if isinstance(request.get("data"), bytes):
            writes.append(partial(send, method, url, **request))
        return send(method, url, **request)

    monkeypatch.setattr(kg.backend.endpoint, "send", record)
    monkeypatch.setattr(remote, "LARGEST_UPDATE", -1)
    return writes


def staged_graph(kg, value):
    kg.backend.commit(Change(graphs={"urn:g": f'<urn:s> <urn:p> "{value}" <urn:g> .'.encode()}))
    return values_of(kg)


def values_of(kg):
    return [triple.object.value for triple in kg.triples("urn:g")]


@pytest.mark.parametrize("where", ["oxigraph", "virtuoso"], indirect=True)
def test_a_staged_change_is_made_once_whenever_its_requests_arrive(kg, monkeypatch):
    writes = recorded_writes(kg, monkeypatch)
    assert staged_graph(kg, "old") == ["old"]
    late = list(writes)
    for value in ("old", "new"):
        assert staged_graph(kg, value) == [value]
        for write in (*late, *reversed(late), *late[:-2]):
            write()
            assert values_of(kg) == [value]
    assert [name for name in kg.backend.graph_names() if "staging:" in name]
    monkeypatch.setattr(staging, "ABANDONED", -5)
    assert staged_graph(kg, "last") == ["last"]
    assert not [name for name in kg.backend.graph_names() if "staging:" in name]


def test_a_swap_whose_answer_is_lost_is_made_once(proxy, oxigraph, monkeypatch):
    kg, lost = KnowledgeGraph(proxy.url), []
    recorded_writes(kg, monkeypatch)
    staged_graph(kg, "old")

    def rule(request):
        if b"swapped" in request.body and not lost:
            lost.append(KnowledgeGraph(oxigraph).update(request.body.decode()))
            return "drop"
        return None

    proxy.rule = rule
    assert (staged_graph(kg, "new"), len(lost)) == (["new"], 1)


def test_a_swap_that_has_lost_its_token_fails_and_changes_nothing(proxy, oxigraph, monkeypatch):
    kg, other = KnowledgeGraph(proxy.url), KnowledgeGraph(oxigraph)
    recorded_writes(kg, monkeypatch)
    staged_graph(kg, "old")
    proxy.rule = lambda request: other.delete_graph(staging.STAGING) if b"swapped" in request.body else None
    with pytest.raises(StoreError, match="try again"):
        staged_graph(kg, "new")
    assert values_of(kg) == ["old"]


@pytest.mark.parametrize("service", ["sparql", "query"])
@pytest.mark.parametrize("status", [400, 415])
def test_fusekis_services_are_found(proxy, monkeypatch, service, status):
    def as_fuseki(request):
        path, mark, parameters = request.path.partition("?")
        target = {"/ds/sparql": "/query", "/ds/query": "/query", "/ds/update": "/update", "/ds/data": "/store"}.get(
            path
        )
        request.path = f"{target}{mark}{parameters}"
        is_update = request.headers["Content-Type"] == "application/sparql-update"
        return 404 if not target else status if is_update and target != "/update" else None

    proxy.rule = as_fuseki
    kg = KnowledgeGraph(proxy.url.replace("/query", f"/ds/{service}"))
    assert staged_graph(kg, "whole") == ["whole"]
    monkeypatch.setattr(remote, "LARGEST_UPDATE", -1)
    assert staged_graph(kg, "staged") == ["staged"]
    assert kg.query("SELECT ?o { <urn:s> ?p ?o }") == [{"o": "staged"}]
