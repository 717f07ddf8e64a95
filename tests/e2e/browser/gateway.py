"""A stand-in for what AWS puts before the functions: an authorizer, and a limit on concurrency."""

import json
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

CONCURRENCY = 10  # A new AWS account runs no more Lambdas than this at once.


class Gateway(ThreadingHTTPServer):
    """Passes requests on to a server. `authorize` gives the status that refuses a POST, or None."""

    request_queue_size = 100

    def __init__(self, server, authorize, latency):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.target = urlsplit(server.url).netloc
        self.authorize = authorize
        self.latency = latency
        self.lambdas = threading.Semaphore(CONCURRENCY)
        self.statuses = []


class Forwarder(BaseHTTPRequestHandler):
    def do_GET(self):
        self.forward(None)

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["content-length"]))
        if status := self.server.authorize(self):
            self.refuse(status)
        else:
            self.forward(self.body)

    def forward(self, body):
        if not self.server.lambdas.acquire(blocking=False):
            return self.refuse(503)
        time.sleep(self.server.latency)
        connection = HTTPConnection(self.server.target)
        connection.request(self.command, self.path, body, dict(self.headers))
        response = connection.getresponse()
        content = response.read()
        connection.close()
        self.server.lambdas.release()
        return self.reply(response.status, response.getheaders(), content)

    def refuse(self, status):
        self.reply(status, [], json.dumps({"message": self.responses[status][0]}).encode())

    def reply(self, status, headers, content):
        self.server.statuses.append(status)
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def gateway_before(server, authorize=lambda _: None, latency=0):
    with Gateway(server, authorize, latency) as gateway:
        threading.Thread(target=gateway.serve_forever, daemon=True).start()
        try:
            yield gateway
        finally:
            gateway.shutdown()
