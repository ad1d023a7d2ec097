import asyncio
import json
import os
import pickle
import socket
import threading
import traceback
from contextlib import suppress

from support import HONEST, KEY, MALICIOUS, Case, folder, on_server, start_server

import svc

NOBODY = 65534


class Server(Case):
    def failure(self, kind, cause, **options):
        try:
            svc.scan_sync(HONEST, **options)
        except kind as error:
            self.assertRegex(str(error), cause)
            self.assertNotIn(KEY, "".join(traceback.format_exception(error)) + repr(error))
            return error
        self.fail("the scan gave a result")

    def test_refusals(self):
        server = start_server(SVC_RATE_LIMIT_RPM="2")
        self.failure(svc.AuthenticationError, "401.*X-API-Key", server=server)
        self.failure(svc.ForbiddenError, "403", server=f"{server}/api/v1/", api_key=f"{KEY}0\n")
        limited = self.failure(svc.RateLimitError, "429", server=server, api_key=KEY)
        self.assertIn(pickle.loads(pickle.dumps(limited)).retry_after, range(1, 61))

    def test_a_refusal_is_heard_during_a_large_upload(self):
        with self.assertRaises(svc.AuthenticationError):
            svc.scan_sync("a" * 2**24, server=on_server()["server"])

    def test_a_redirect_is_not_followed(self):
        heard = []
        elsewhere = self.stand_in(heard.append)
        for status in (301, 302, 303, 307, 308):
            server = self.stand_in(lambda request, status=status: request.reply(status, Location=elsewhere))
            self.failure(svc.ServerError, f"{status}.*redirect", server=server, api_key=KEY)
        self.assertEqual(heard, [])

    def test_the_key_is_never_shown(self):
        echo = self.stand_in(lambda request: request.reply(500, json.dumps({"detail": str(request.headers)}).encode()))
        self.failure(svc.ServerError, r"X-API-Key: \*\*\*", server=echo, api_key=KEY)
        garbled = self.stand_in(lambda request: request.wfile.write(f"{KEY}\r\n".encode()))
        self.failure(svc.UnreachableError, "no answer", server=garbled, api_key=KEY)
        self.failure(svc.InputError, "api_key", server=echo, api_key=f"{KEY}\nX: y")
        self.failure(svc.InputError, "without server", api_key=KEY)
        for address in (echo.replace("//", f"//me:{KEY}@"), f"{echo}?key={KEY}", KEY, f"http://127.0.0.1:{KEY}"):
            self.failure(svc.InputError, "server must be", server=address)
        self.assertNotIn(KEY, repr(svc.Guard(server=echo, api_key=KEY)))

    def test_unreachable(self):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            self.failure(svc.UnreachableError, "refused", server=f"http://127.0.0.1:{unused.getsockname()[1]}")

    def test_the_timeout_covers_an_answer_that_drips(self):
        def drip(request):
            request.reply(200)
            with suppress(OSError):
                for _ in range(500):
                    request.wfile.write(b" ")
                    threading.Event().wait(0.01)

        self.failure(svc.ScanTimeoutError, "0.2 s", server=self.stand_in(drip), timeout=0.2)

    def test_cancelling_hangs_up(self):
        asked, hung_up = threading.Event(), threading.Event()
        server = self.stand_in(lambda request: (asked.set(), request.rfile.read(), hung_up.set()))

        async def main():
            task = asyncio.create_task(svc.scan(HONEST, server=server, timeout=60))
            await asyncio.to_thread(asked.wait, 30)
            task.cancel()
            self.assertTrue(await asyncio.to_thread(hung_up.wait, 30))

        asyncio.run(main())

    def test_new_fields_are_kept_and_strange_answers_refused(self):
        raw = svc.scan_sync(MALICIOUS, **on_server()).raw

        def answering(value):
            return self.stand_in(lambda request: request.reply(200, json.dumps(value).encode()))

        later = {**raw, "novel": 1, "findings": [{**finding, "novel": 2} for finding in raw["findings"]]}
        self.assertEqual(svc.scan_sync(HONEST, server=answering(later)).raw["novel"], 1)
        for strange in ([], "ok", {**raw, "verdict": "FINE"}, {**raw, "coverage": None}):
            self.failure(svc.ProtocolError, "not a result", server=answering(strange))

    def test_what_cannot_be_read_leaves_the_scan_incomplete(self):
        root = folder({"SKILL.md": HONEST, "run.sh": "true", "lib/a.sh": "true"})
        self.assertTrue(svc.scan_file_sync(root, **on_server()).coverage.complete)
        root.chmod(0o755)
        for name in ("run.sh", "lib"):
            (root / name).chmod(0)
            self.addCleanup((root / name).chmod, 0o700)
        if os.geteuid() == 0:
            os.seteuid(NOBODY)
            self.addCleanup(os.seteuid, 0)
        coverage = svc.scan_file_sync(root, **on_server()).coverage
        self.assertFalse(coverage.complete)
        self.assertEqual(
            {item.file: item.reason for item in coverage.unread},
            dict.fromkeys(["lib", "run.sh"], "cannot be read: Permission denied"),
        )

    def test_a_linked_skill_is_not_passed_over(self):
        root = folder({"a/SKILL.md": HONEST, "b": folder({"SKILL.md": MALICIOUS})})
        self.assertRaisesRegex(svc.InputError, "b: a linked folder", svc.scan_all_sync, root, **on_server())
        self.assertEqual(svc.scan_file_sync(root / "b", **on_server()).verdict, "MALICIOUS")

    def test_a_file_saved_by_windows(self):
        for encoding in ("utf-8-sig", "utf-16"):
            root = folder({"SKILL.md": MALICIOUS.replace("\n", "\r\n").encode(encoding)})
            result = svc.scan_file_sync(root / "SKILL.md", **on_server())
            self.assertEqual((result.verdict, result.skill_name), ("MALICIOUS", "hello"))
