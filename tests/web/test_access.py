import select
import socket
import sys

import pytest
import requests

INSERT = "INSERT DATA { GRAPH <urn:g> { <urn:s> <urn:p> 1 } }"
WRITES = [
    ("POST", "sparql", "application/sparql-update", INSERT),
    ("PUT", "store?graph=urn:g", "text/turtle", "<urn:s> <urn:p> 1 ."),
    ("POST", "store", "text/turtle", "<urn:s> <urn:p> 1 ."),
    ("DELETE", "store?default", None, None),
    ("POST", "jobs", "text/plain", "1. Amos, b. 1801."),
]
EDITOR = "https://editor.example"


@pytest.mark.parametrize(("method", "path", "media_type", "body"), WRITES)
def test_writing_needs_the_token(family, empty, method, path, media_type, body):
    def status(server, authorization):
        headers = {"Content-Type": media_type, "Authorization": authorization}
        return server.request(method, path, data=body, headers=headers).status_code

    assert {status(family, given) for given in (None, "Bearer ", "Bearer None")} == {403}
    assert {status(empty, given) for given in (None, "Bearer wrong", "Bearer é", "Basic Og==")} == {401}
    assert empty.rows("SELECT * { ?s ?p ?o }") == []


def test_an_update_cannot_pass_as_a_query(family):
    assert family.query(INSERT).status_code == 400


def test_the_default_address_is_loopback(family):
    assert family.url.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1234"}, 200),
        ({"Host": "[::1]:1234"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
        ({"Origin": EDITOR}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_another_site_cannot_read(family, headers, status):
    response = family.get("sparql", params={"query": "ASK {}"}, headers=headers)
    assert response.status_code == status
    assert "Access-Control-Allow-Origin" not in response.headers
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


@pytest.fixture(scope="module")
def opened(serve, tmp_path_factory):
    """`serve --open --cors`, and the link that its browser was given."""
    folder = tmp_path_factory.mktemp("browser")
    (folder / "browser.py").write_text("import sys; print(sys.argv[1], file=open(sys.argv[2], 'w'))")
    (link := folder / "link").touch()
    browser = f"'{sys.executable}' '{folder / 'browser.py'}' %s '{link}'"
    with serve("--open", "--cors", f"{EDITOR}:443/", env={"BROWSER": browser}) as served:
        yield served, served.eventually(link.read_text).strip()


def test_open_signs_one_browser_in(opened):
    browser, link = opened
    same_origin = {"Origin": browser.url.rstrip("/")}
    assert browser.update(INSERT, headers=same_origin).status_code == 403
    cookie = browser.get(link, allow_redirects=False).headers["Set-Cookie"]
    assert "SameSite=Strict" in cookie
    assert "HttpOnly" in cookie
    assert browser.update(INSERT, headers=same_origin).status_code == 204
    for elsewhere in ({}, {"Origin": EDITOR}, {"Origin": "http://127.0.0.1:1"}):
        assert browser.update(INSERT, headers=elsewhere).status_code == 403
    assert requests.get(link, timeout=60).status_code == 403
    assert link.partition("=")[2] not in browser.log.read_text()


def test_cors_admits_the_one_site(opened):
    server, _ = opened
    preflight = server.options("sparql", headers={"Origin": EDITOR, "Access-Control-Request-Method": "POST"})
    assert "Content-Type" in preflight.headers["Access-Control-Allow-Headers"]
    for query in ("ASK {}", "ASK {"):
        assert server.query(query, headers={"Origin": EDITOR}).headers["Access-Control-Allow-Origin"] == EDITOR
    assert server.query("ASK {}", headers={"Origin": f"{EDITOR}.other.example"}).status_code == 403


def test_the_token_is_in_no_log_and_no_graph(empty, book):
    job = empty.post("jobs", files={"file": ("book.txt", book.read_bytes())}).headers["Location"]
    assert empty.finished(job)["state"] == "done"
    assert empty.update("not SPARQL").status_code == 400
    token = empty.headers["Authorization"].split()[1]
    assert token not in empty.log.read_text() + empty.query("SELECT * { GRAPH ?g { ?s ?p ?o } }").text


def test_nothing_that_is_sent_makes_the_server_fetch_or_read(empty, book, tmp_path):
    (private := tmp_path / "private.ttl").write_text('<urn:s> <urn:p> "unpublished" .')
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        for keyword in ("SERVICE", "service silent", "#\nSeRvIcE", "?a ?b 1.SERVICE", "?a ?b trueSERVICE"):
            assert empty.query(f"SELECT * {{ {keyword}<{url}>{{ ?s ?p ?o }} }}").status_code == 400
        assert empty.query(f"SELECT * FROM <{url}> {{ ?s ?p ?o }}").ok
        assert empty.get("lookup", params={"iri": url}).status_code == 404
        for target in (url, private.as_uri()):
            for update in (f"LOAD <{target}>", f"INSERT {{ ?s ?p ?o }} WHERE {{ SERVICE <{target}> {{ ?s ?p ?o }} }}"):
                assert empty.update(update).status_code == 400
            graphs = {
                "application/ld+json": f'{{"@context": "{target}", "@id": "urn:s", "urn:p": 1}}',
                "application/rdf+xml": f'<!DOCTYPE r [<!ENTITY e SYSTEM "{target}">]>'
                '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
                '<r:Description r:about="urn:s"><r:value>&e;</r:value></r:Description></r:RDF>',
            }
            for media_type, body in graphs.items():
                assert empty.put("store/g", data=body, headers={"Content-Type": media_type}).status_code == 400
        for shape in (url, str(private), private.as_uri()):
            response = empty.post("jobs", data={"shape": shape}, files={"file": ("book.txt", book.read_bytes())})
            assert response.status_code == 400 or empty.finished(response.headers["Location"])["state"] == "failed"
        assert select.select([listener], [], [], 0)[0] == []
    assert "unpublished" not in empty.query("SELECT * { ?s ?p ?o }").text


def test_a_reader_gets_only_standard_queries_through_to_a_remote_store(serve, virtuoso):
    """Virtuoso runs an update that is sent as a query, with the rights of our account."""
    with serve(store=f"{virtuoso}-auth") as server:
        for text in ("INSERT DATA { GRAPH <urn:g> { <urn:s> <urn:p> 1 } }", "SELECT (<bif:upper>('a') AS ?x) {}"):
            assert server.query(text).status_code == 400
        assert server.query("ASK { <urn:s> <urn:p> 1 }").json()["boolean"] is False
