import json
import tempfile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from websockets.exceptions import InvalidStatus

import tangora
from tangora.workstation import guard, server, uploads

TOKEN = "a-token-for-this-test"
SPEECH = "/api/drafts/none/speech"


def test_only_its_own_names_and_its_own_page_are_answered(client):
    port = urlsplit(client.url).port
    assert client("GET", "/api/drafts", host=f"localhost:{port}") == []
    assert client("GET", "/api/drafts", origin=client.url) == []
    for host in "other.example", f"127.0.0.1.other.example:{port}", "other.example@localhost", "":
        client("GET", "/", host=host, status=403)
    for origin in "http://other.example", "null", "http://127.0.0.1:1":
        client("POST", "/api/drafts", origin=origin, status=403)
        with pytest.raises(InvalidStatus, match="403"), client.socket(SPEECH, origin=origin):
            pass
    client("GET", "/api/drafts", sec_fetch_site="cross-site", status=403)
    assert tangora.list_drafts() == []


@pytest.mark.parametrize("given", [None, TOKEN])
def test_a_token_guards_all_but_the_empty_page(serve, run, given):
    client = serve(token=given)
    token = given or run("token").stdout.strip()
    assert client.station.page_url.endswith(f"#token={token}")
    assert b"Tangora" in client("GET", "/", authorization="")
    for path in "/api/speakers", "/v1/models":
        client("GET", path, authorization="", status=401)
        client("GET", path, authorization="Bearer wröng", status=401)
        assert client("GET", path, authorization=f"Bearer {token}")
    with pytest.raises(InvalidStatus, match="403"), client.socket(SPEECH, subprotocols=None):
        pass
    with client.socket(SPEECH, subprotocols=["tangora", f"token.{token}"]) as socket:
        assert "deleted" in json.loads(socket.recv())["error"]


def test_the_token_is_made_once_and_stays_private(run, home, monkeypatch):
    monkeypatch.delenv("TANGORA_TOKEN", raising=False)
    first = run("token").stdout
    assert run("token").stdout == first
    second = run("token", "--new").stdout
    (home / "token").chmod(0o644)
    assert len({first, second, run("token").stdout}) == 3
    assert (home / "token").stat().st_mode & 0o077 == 0
    (home / "token").write_text("")
    assert "--new" in run("serve", status=1).stderr


def test_a_browser_is_launched_without_the_token():
    station, seen = tangora.Workstation(port=0), []

    def launch(address):
        path = Path(url2pathname(urlsplit(address).path))
        seen.extend([address, path, path.read_text(), path.stat().st_mode & 0o077])
        station.stop()

    station.run(launch)
    address, path, content, rights_of_others = seen
    assert station.token not in address
    assert station.page_url in content
    assert not rights_of_others
    assert not path.exists()


def test_an_upload_never_has_a_name_that_a_killed_server_could_leave(
    client, sample, tmp_path, monkeypatch
):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    read, listings = uploads.stream_samples, []

    def watched(*arguments, **options):
        for block in read(*arguments, **options):
            listings.append(list(folder.iterdir()))
            yield block

    monkeypatch.setattr(uploads, "stream_samples", watched)
    client.upload(f"/api/drafts/{tangora.Draft.new().id}/recordings", sample.read_bytes())
    assert listings
    assert not any(listings)


def test_the_page_may_load_nothing_from_outside(client):
    assert "default-src 'self'" in client.send("GET", "/")[2]["content-security-policy"]
    for path in "/docs", "/openapi.json", "/../server.py":
        client("GET", path, status=404)


def test_uploads_are_limited_whether_or_not_they_state_their_size(client, monkeypatch):
    monkeypatch.setattr(guard, "LARGEST_UPLOAD_MEGABYTES", 1)
    path = "/v1/audio/transcriptions"
    assert "at most 1 MB" in client.upload(path, bytes(1 << 20), status=413)["error"]["message"]
    head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    kind = "multipart/form-data; boundary=cut"
    client("POST", path, iter([head, bytes(1 << 20)]), content_type=kind, status=413)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--token", "short"], "16 to 256"),
        (["--speaker", "nobody"], "no speaker"),
        (["--certificate", "gone.pem"], "gone.pem"),
    ],
)
def test_bad_settings_are_refused_before_listening(run, monkeypatch, arguments, cause):
    monkeypatch.delenv("TANGORA_TOKEN", raising=False)
    monkeypatch.setattr(server, "_listen", lambda *_: pytest.fail("it listened"))
    assert cause in run("serve", *arguments, status=1).stderr


def test_a_port_in_use_and_a_missing_extra_are_explained(run, client, monkeypatch):
    assert "cannot listen" in run("serve", "--port", urlsplit(client.url).port, status=1).stderr
    monkeypatch.setattr(server, "find_spec", lambda name: None)
    assert "[workstation]" in run("serve", status=1).stderr
