"""A stand-in for a model's API, on loopback. It keeps each request, and says "ok" or calls the given tools."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]

# The user's prompt. Only the conversation that starts with it gets the calls.
PROMPT = "conformance-prompt"


@dataclass
class Model:
    url: str
    requests: list[Json] = field(default_factory=list)
    # Where each request went.
    paths: list[str] = field(default_factory=list)


def events(calls: list[Json], turn: int) -> Iterator[Json]:
    """A streamed reply of the Messages API."""
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}
    yield {"type": "message_start", "message": {"id": f"msg_{turn}", **message}}
    blocks: list[tuple[Json, Json]] = [
        (
            {"type": "tool_use", "id": f"toolu_{turn}_{index}", "name": call["name"], "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(call["input"])},
        )
        for index, call in enumerate(calls)
    ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": "ok"})]
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if calls else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


@contextmanager
def serve(*turns: list[Json], port: int = 0) -> Iterator[Model]:
    """Each of `turns` is the calls of one reply."""
    waiting = list(turns)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            model.requests.append(request)
            model.paths.append(self.path)
            if self.path.split("?")[0] != "/v1/messages":
                self.send_error(400)
                return
            is_main = bool(request.get("tools")) and PROMPT in json.dumps(request["messages"])
            due = waiting.pop(0) if is_main and waiting else []
            reply = events(due, len(model.requests))
            body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in reply).encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        model = Model(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield model
        finally:
            server.shutdown()


def texts(value: Any) -> Iterator[str]:
    """Every string in a request."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts(item)
