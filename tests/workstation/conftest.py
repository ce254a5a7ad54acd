import http.client
import json
import threading
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from websockets.sync.client import connect

import tangora


@pytest.fixture
def serve(monkeypatch):
    """Starts a real server on a free loopback port."""
    monkeypatch.delenv("TANGORA_TOKEN", raising=False)
    with ExitStack() as stack:

        def start(**options):
            station = tangora.Workstation(port=0, **options)
            thread = threading.Thread(target=station.run)
            thread.start()
            stack.callback(thread.join)
            stack.callback(station.stop)
            return Client(station)

        yield start


@pytest.fixture
def client(serve):
    return serve()


class Client:
    def __init__(self, station):
        self.station, self.url = station, station.url

    def send(self, method, path, body=None, **headers):
        """The status, the content and the headers."""
        headers.setdefault("authorization", f"Bearer {self.station.token}")
        if isinstance(body, dict):
            body, headers["content_type"] = json.dumps(body), "application/json"
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc)
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        content = response.read()
        connection.close()
        if content and response.getheader("content-type") == "application/json":
            content = json.loads(content)
        return response.status, content, response.headers

    def __call__(self, method, path, body=None, *, status=200, **headers):
        answer = self.send(method, path, body, **headers)
        assert answer[0] == status, answer[1]
        return answer[1]

    def upload(self, path, content, *, status=200):
        head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.wav"\r\n\r\n'
        body, kind = head + content + b"\r\n--cut--\r\n", "multipart/form-data; boundary=cut"
        return self("POST", path, body, status=status, content_type=kind)

    def socket(self, path, **options):
        options.setdefault("subprotocols", ["tangora", f"token.{self.station.token}"])
        return connect(self.url.replace("http", "ws") + path, proxy=None, max_queue=None, **options)
