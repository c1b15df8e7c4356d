"""An endpoint that speaks OpenAI's API, and plays the first move that the prompt lists."""

import json
import re
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

KEY = "sk-test-0123456789abcdef"


def first_move(request):
    listed = re.search(r"legal moves:\n- (.*)", request["messages"][1]["content"])
    return f"I like this one.\n**MOVE:** `{listed[1]}`"


class Mock(ThreadingHTTPServer):
    """`answer` gives the model's text for a request, or else a status, a body and headers."""

    request_queue_size = 128

    def __init__(self, seconds=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests, self.seconds = first_move, [], seconds
        self.env = {"OPENAI_BASE_URL": f"http://127.0.0.1:{self.server_port}/v1", "OPENAI_API_KEY": KEY}
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        key = self.headers["authorization"].removeprefix("Bearer ")
        self.server.requests.append(request)
        time.sleep(self.server.seconds)
        answer = (
            self.server.answer(request) if key == KEY else (401, {"error": {"message": f"bad {key}"}}, {})
        )
        if isinstance(answer, str):
            usage = {"prompt_tokens": 100, "completion_tokens": 10}
            answer = 200, {"choices": [{"message": {"content": answer}}], "usage": usage}, {}
        status, body, headers = answer
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in ({"content-type": "application/json"} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
