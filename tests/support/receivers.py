"""A webhook and a mail server on loopback, for alerts to be sent to."""

import asyncio
import email
import email.policy
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.smtp import SMTP

SECRET = "s3cr3tT0ken"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        hook, status = self.server, self.server.status
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        (hook.messages if status == 200 else hook.refused).append(message)
        hook.may_answer.wait()
        self.send_response(status)
        self.end_headers()
        self.wfile.write(self.path.encode())

    def log_message(self, *_):
        pass


class Webhook(ThreadingHTTPServer):
    """Answers with `status`, once `may_answer` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.messages, self.refused, self.status, self.may_answer = [], [], 200, threading.Event()
        self.may_answer.set()
        self.address = f"json://user:{SECRET}@127.0.0.1:{self.server_port}/{SECRET}?rto=60"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def told(self):
        """The addresses in each message that it accepted."""
        return [re.findall(r"^https?://\S+$", message["message"], re.MULTILINE) for message in self.messages]

    def handle_error(self, *_):
        pass

    def __exit__(self, *_):
        self.may_answer.set()
        self.shutdown()
        self.server_close()


@contextmanager
def mail_server():
    """Gives its address, and the list that the mail goes to."""
    mail, loop = [], asyncio.new_event_loop()

    class Keeper:
        async def handle_DATA(self, server, session, envelope):
            mail.append((envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default)))
            return "250 OK"

    server = loop.run_until_complete(
        loop.create_server(lambda: SMTP(Keeper(), hostname="m", loop=loop), "127.0.0.1", 0)
    )
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield f"mailto://127.0.0.1:{server.sockets[0].getsockname()[1]}?from=spider@a.test&to=desk@a.test", mail
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        loop.close()
