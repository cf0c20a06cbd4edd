"""Downloads, against a server on this machine that stands in for all four publishers."""

import hashlib
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from zipfile import ZipFile

import pytest

from convsum_lib import corpora
from convsum_lib.corpora.archives import ARCHIVES, Archive, is_published, locate
from convsum_lib.corpora.parsing import check_counts
from convsum_lib.errors import InputError

CONTENT = b"an archive " * 20_000
DIGEST = hashlib.sha256(CONTENT).hexdigest()


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        asked = int(self.headers.get("Range", "bytes=0-")[6:-1])
        start = asked if server.resumes else 0
        server.asked.append(asked)
        self.send_response(416 if start >= len(CONTENT) else 206 if start else server.status)
        self.send_header("Content-Length", str(max(0, len(CONTENT) - start)))
        self.end_headers()
        self.wfile.write(server.body[start:][: server.at_most])

    def log_message(self, *_):
        pass


def point_at(port, monkeypatch):
    for name, archive in ARCHIVES.items():
        local = replace(archive, url=f"http://127.0.0.1:{port}/{archive.file}", sha256=DIGEST)
        monkeypatch.setitem(ARCHIVES, name, local)


@pytest.fixture
def server(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.asked, server.status, server.body, server.resumes, server.at_most = (
            [],
            200,
            CONTENT,
            True,
            None,
        )
        point_at(server.server_port, monkeypatch)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("CONVSUM_CACHE", str(tmp_path))
        monkeypatch.delenv("CONVSUM_ARCHIVES", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_an_archive_is_downloaded_once_with_progress(server, tmp_path, capsys):
    assert locate(ARCHIVES["bc3"]) == locate(ARCHIVES["bc3"]) == tmp_path / "archives" / "bc3.1.0.zip"
    assert [path.read_bytes() for path in (tmp_path / "archives").iterdir()] == [CONTENT]
    assert server.asked == [0]
    shown = capsys.readouterr()
    assert "bc3.1.0.zip: " in shown.err and "/220k" in shown.err and not shown.out


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(403, CONTENT, "HTTP 403"), (200, CONTENT.upper(), "SHA-256")],
    ids=["forbidden", "altered"],
)
def test_a_failure_leaves_nothing_and_names_the_page_and_the_folder(server, tmp_path, status, body, cause):
    server.status, server.body = status, body
    with pytest.raises(InputError, match=cause) as raised:
        locate(ARCHIVES["ami"])
    message = str(raised.value)
    assert ARCHIVES["ami"].page in message and str(tmp_path / "archives") in message and "\n" not in message
    assert not list((tmp_path / "archives").iterdir())
    server.status, server.body = 200, CONTENT
    assert locate(ARCHIVES["ami"]).read_bytes() == CONTENT


def test_a_download_that_breaks_off_goes_on_where_it_stopped(server):
    server.at_most = 2**15
    with pytest.raises(InputError, match="download failed"):
        locate(ARCHIVES["ami"])
    assert not ARCHIVES["ami"].path.exists()
    assert locate(ARCHIVES["ami"]).read_bytes() == CONTENT
    assert server.asked == list(range(0, len(CONTENT), 2**15))


@pytest.mark.parametrize(
    ("left", "resumes"),
    [(CONTENT[:99], False), (b"of another file", True), (CONTENT, True), (CONTENT * 2, True)],
    ids=["server starts over", "wrong", "whole", "too long"],
)
def test_whatever_was_left_the_archive_comes_out_right(server, left, resumes):
    server.resumes, path = resumes, ARCHIVES["ami"].path
    path.parent.mkdir()
    path.with_name(f"{path.name}.partial").write_bytes(left)
    assert locate(ARCHIVES["ami"]).read_bytes() == CONTENT
    assert list(path.parent.iterdir()) == [path]


def test_a_corpus_of_many_files_is_packed_once_each_has_its_hash(server, monkeypatch):
    members = {"a folder/one.txt": DIGEST, "two.txt": "0" * 64}
    monkeypatch.setattr(Archive, "members", lambda self: members)
    with pytest.raises(InputError, match="SHA-256"):
        locate(ARCHIVES["calls"])
    members["two.txt"] = DIGEST
    with ZipFile(locate(ARCHIVES["calls"])) as packed:
        assert {name: packed.read(name) for name in packed.namelist()} == dict.fromkeys(members, CONTENT)
    assert len(server.asked) == 3 and is_published(ARCHIVES["calls"].path)


def test_the_published_hash_is_trusted_over_the_counts(server):
    path = locate(ARCHIVES["bc3"])
    check_counts(path, {"threads": 39}, {"threads": 40})
    path.write_bytes(b"repacked")
    with pytest.raises(InputError, match="39 threads instead of 40"):
        check_counts(path, {"threads": 39}, {"threads": 40})


def test_auto_takes_the_published_corpora_when_they_can_be_had(server):
    assert corpora.resolve("auto") == "published"
    assert corpora.digests("published") == dict.fromkeys(corpora.PAPERS, DIGEST)


def test_offline_auto_falls_back_and_published_fails(server, monkeypatch, capsys):
    with socket.socket() as silent:  # bound but not listening, so connections are refused
        silent.bind(("127.0.0.1", 0))
        point_at(silent.getsockname()[1], monkeypatch)
        assert corpora.resolve("auto") == "sample"
        assert "bundled sample" in (said := capsys.readouterr().err) and ARCHIVES["ami"].page in said
        with pytest.raises(InputError, match="download failed"):
            corpora.resolve("published")


def test_nothing_is_downloaded_for_the_sample_or_beside_a_named_folder(server, tmp_path, monkeypatch):
    assert corpora.resolve("sample") == "sample"
    monkeypatch.setenv("CONVSUM_ARCHIVES", str(tmp_path))
    (tmp_path / "bc3.1.0.zip").write_bytes(b"repacked")
    assert locate(ARCHIVES["bc3"]) == tmp_path / "bc3.1.0.zip"
    with pytest.raises(InputError, match="not in the folder that CONVSUM_ARCHIVES names"):
        locate(ARCHIVES["ami"])
    assert server.asked == []
