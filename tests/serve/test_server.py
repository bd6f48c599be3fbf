#!/usr/bin/python3
"""The server, as pages and scripts see it, through serve_host."""

import asyncio
import contextlib
import os
import re
import socket
import stat
import struct
import tempfile
import unittest
from pathlib import Path

import aiohttp
from program import Program, Test, mock, until
from viewer import ONE, Note, Say, Viewer, decode, pack, size_of, watching

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def request(path: str, headers: dict[str, str], method: str = "GET") -> bytes:
    lines = [f"{name}: {value}\r\n" for name, value in {"Host": "127.0.0.1", **headers}.items()]
    return f"{method} {path} HTTP/1.1\r\n{''.join(lines)}\r\n".encode()


def frame(first_byte: int, payload: bytes) -> bytes:
    """A short one, whose mask changes nothing."""
    return bytes([first_byte, 0x80 | len(payload), 0, 0, 0, 0]) + payload


def connect(program: Program) -> socket.socket:
    return socket.create_connection(("127.0.0.1", program.port), timeout=30)


def read_head(connection: socket.socket) -> str:
    head = b""
    with contextlib.suppress(ConnectionError):
        while not head.endswith(b"\r\n\r\n") and (byte := connection.recv(1)):
            head += byte
    return head.decode()


def read_to_end(connection: socket.socket) -> bytes:
    data = b""
    with contextlib.suppress(ConnectionError):
        while more := connection.recv(65536):
            data += more
    return data


def close_code(connection: socket.socket) -> int:
    """For a page that is sent only short notes."""
    with connection.makefile("rb") as stream:
        while True:
            first_byte, length = stream.read(2)
            payload = stream.read(length)
            if first_byte == 0x88:
                return int.from_bytes(payload[:2], "big")


def ask(program: Program, path: str, headers: dict[str, str], method: str = "GET") -> str:
    with connect(program) as connection:
        connection.sendall(request(path, headers, method))
        return read_head(connection)


def status(program: Program, path: str, headers: dict[str, str], method: str = "GET") -> int:
    return int(ask(program, path, headers, method).split()[1])


def raw_socket(program: Program, token: str) -> socket.socket:
    connection = connect(program)
    connection.sendall(request(f"/socket?token={token}", UPGRADE))
    assert " 101 " in read_head(connection)
    return connection


async def more_pictures(count: int, *viewers: Viewer) -> None:
    goals = [len(viewer.pictures) + count for viewer in viewers]
    await until(lambda: all(len(each.pictures) >= goal for each, goal in zip(viewers, goals)))


async def sharp(viewer: Viewer, size: tuple[int, int]) -> None:
    await until(
        lambda: viewer.jpeg and viewer.pictures[-1].quality == 95 and size_of(viewer.jpeg) == size
    )


async def round_trip(viewer: Viewer) -> None:
    """Afterwards, the server has heard all that this page has said."""
    viewer.notes.pop(Note.PONG, None)
    await viewer.say(Say.PING)
    await until(lambda: Note.PONG in viewer.notes)


class Access(Test):
    async def test_a_wrong_token_host_or_origin_gets_403(self) -> None:
        async with mock("card") as program:
            good = f"?token={program.steer}"
            cookie = {"Cookie": f"ferry-80-steer={program.steer}"}
            wrong_tokens = ["", "0" * 48, program.steer[:-1], program.steer + "0", "a" * 5000]
            wrong_hosts = ["", "example.org", "localhost.example.org", "127.0.0.1:80@example.org"]
            wrong_hosts += ["127.0.0.1:", "127.0.0.11", "localhost:" + "8" * 300]
            wrong_origins = ["null", "http://example.org", "http://127.0.0.1:81", "x" * 300]
            cases: list[tuple[str, dict[str, str]]] = [
                ("", {}),
                ("", {"Cookie": "ferry-80-steer=" + "0" * 48}),
                ("", {"Cookie": f"ferry-80-steer={program.view}"}),
                ("", {**cookie, "Origin": "http://127.0.0.1:81"}),
                ("?token=" + "0" * 48, cookie),
            ]
            cases += [(f"?token={token}", {}) for token in wrong_tokens]
            cases += [(good, {"Host": host}) for host in wrong_hosts]
            cases += [(good, {"Origin": origin}) for origin in wrong_origins]
            for query, headers in cases:
                for path in "/", "/page.js", "/none", "/socket":
                    more = UPGRADE if path == "/socket" else {}
                    head = ask(program, path + query, headers | more)
                    self.assertRegex(head, r"^HTTP/1.. 403 ", (path, query, headers))
                    self.assertNotIn("set-cookie", head)
            self.assertEqual(status(program, "/", {"Content-Length": "0"}, "POST"), 403)
            self.assertEqual(status(program, "/socket" + good, UPGRADE), 101)

    async def test_the_link_gives_a_cookie_on_any_tunnel(self) -> None:
        async with mock("card") as program:
            for host in "127.0.0.1:9", "localhost:9", "[::1]:9":
                head = ask(program, f"/?token={program.view}", {"Host": host})
                cookie = f"ferry-9-view={program.view}"
                self.assertIn(f"set-cookie: {cookie}; Path=/; HttpOnly; SameSite=Lax", head)
                self.assertIn("content-security-policy: default-src 'none';", head)
                self.assertNotIn(program.steer, head)
                jar = f"other={'x' * 6000}; {cookie}; last=1"
                headers = {"Host": host, "Origin": f"http://{host}", "Cookie": jar}
                self.assertEqual(status(program, "/page.js", headers), 200)
                self.assertEqual(status(program, "/socket", headers | UPGRADE), 101)

    async def test_no_path_names_a_file(self) -> None:
        async with mock("card") as program:
            for path in __file__, "/../" * 9 + __file__, "/%2e%2e/CTestTestfile.cmake", "/http.c":
                self.assertIn(status(program, f"{path}?token={program.steer}", {}), (403, 404))

    async def test_a_viewing_link_cannot_steer(self) -> None:
        async with (
            mock("card") as program,
            watching(program.port, program.steer) as teacher,
            watching(program.port, program.view, (400, 300)) as pupil,
        ):
            await pupil.tell(Say.BUTTON, 0, 0, 0, 1)
            await pupil.tell(Say.MOVE, ONE, ONE)
            await pupil.tell(Say.WHEEL, 0, 0, ONE)
            await pupil.tell(Say.KEY, ord("1"), 1)
            await pupil.tell(Say.CHARACTER, ord("q"))
            await pupil.tell(Say.LEAVE)
            await round_trip(pupil)
            await teacher.tell(Say.CHARACTER, ord("t"))
            await until(lambda: program.events)
            self.assertEqual([event["code"] for event in program.events], [ord("t")])
            await sharp(pupil, (320, 200))
            self.assertEqual([each.notes[Note.HELLO][0] for each in (teacher, pupil)], [1, 0])

    async def test_a_unix_socket_is_its_owners_alone(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/it's: here"
            with socket.socket(socket.AF_UNIX) as abandoned:
                abandoned.bind(path)
            async with mock("card", f"unix:{path}") as program:
                self.assertEqual(stat.S_IMODE(os.stat(path).st_mode), 0o600)
                self.assertIn(f"-L '8080:[{folder}/it'\\''s: here]' ", program.said)
                async with watching(program.port, program.steer, path=path) as viewer:
                    await sharp(viewer, (320, 200))
                with self.assertRaisesRegex(aiohttp.WSServerHandshakeError, "403"):
                    async with watching(program.port, "0" * 48, path=path):
                        pass
            self.assertEqual(os.listdir(folder), [])

    async def test_it_listens_on_loopback_alone(self) -> None:
        async with mock("card") as program:
            table = Path("/proc/net/tcp").read_text()
            listening = re.findall(rf"(\w+):{program.port:04X} 0+:0000 0A", table)
            self.assertEqual(listening, ["0100007F"])


class Pictures(Test):
    async def test_nothing_is_drawn_for_nobody(self) -> None:
        async with mock("waves") as program, watching(program.port, program.steer, None) as viewer:
            await viewer.view((320, 200), rate=0)
            await asyncio.sleep(0.2)
            self.assertEqual((await program.totals())["drawn"], 0)
            await viewer.view((320, 200))
            await more_pictures(3, viewer)

    async def test_a_still_picture_sharpens_and_then_costs_nothing(self) -> None:
        async with mock("card") as program, watching(program.port, program.steer) as viewer:
            await sharp(viewer, (320, 200))
            self.assertLess(viewer.pictures[0].quality, 95)
            drawn = (await program.totals())["drawn"]
            await asyncio.sleep(0.3)
            self.assertEqual((await program.totals())["drawn"], drawn)
            await viewer.view((333, 111))
            await sharp(viewer, (333, 111))
            async with watching(program.port, program.view, (80, 80)) as phone:
                await sharp(phone, (84, 28))

    async def test_the_picture_that_answers_an_input_shows_it(self) -> None:
        async with mock("card") as program, watching(program.port, program.steer) as viewer:
            for digit in 9, 1, 7, 3:
                await viewer.tell(Say.KEY, ord("0") + digit, 1)
                await until(
                    lambda: viewer.jpeg and viewer.pictures[-1].answers == len(viewer.inputs)
                )
                picture = decode(viewer.jpeg).convert("L")
                grey = picture.getpixel((picture.width - 1, picture.height - 1))
                self.assertAlmostEqual(grey, 25 * digit, delta=3)

    async def test_the_steering_page_that_was_last_used_sets_the_size(self) -> None:
        async with mock("card") as program, watching(program.port, program.steer) as first:
            await sharp(first, (320, 200))
            async with watching(program.port, program.steer, (300, 240)):
                await sharp(first, (300, 240))
                await first.tell(Say.WHEEL, 0, 0, ONE)
                await sharp(first, (320, 200))

    async def test_text_and_the_end_reach_every_page(self) -> None:
        async with mock("card") as program:
            program.command(b"title <b>\xff")
            program.command(b"status " + b"s" * 2000)
            await program.totals()
            async with watching(program.port, program.view) as viewer:
                await more_pictures(1, viewer)
                program.command(b"end The GPU is lost.")
                await viewer.listening
                self.assertEqual(viewer.notes[Note.TITLE], b"<b>\xff")
                self.assertEqual(viewer.notes[Note.STATUS], b"s" * 1023)
                self.assertEqual(viewer.notes[Note.ENDED], b"The GPU is lost.")


class Trouble(Test):
    def misbehave(self, program: Program) -> None:
        """Each of these must be hung up on, with a WebSocket's code for why."""
        ping = pack(Say.PING)
        huge = b"\x82\xff" + struct.pack(">Q", 2**31 - 2**16) + bytes(4 + 1000)
        for data, code in [
            (huge, 1009),
            (frame(0x82, bytes(25)), 1009),
            (frame(0x02, ping) + frame(0x00, ping), 1009),
            (frame(0x82, ping[:-1]), 1008),
            (frame(0x82, b""), 1008),
            (frame(0x81, ping), 1008),
            (frame(0x82, pack(99)), 1008),
            (frame(0x82, pack(Say.VIEW, 4097, 100, ONE, 60)), 1008),
            (frame(0x82, pack(Say.SHOWN, 1)), 1008),
            (frame(0x83, ping), 1002),
            (b"\xff" * 64, 1002),
        ]:
            with raw_socket(program, program.steer) as connection:
                connection.sendall(data)
                self.assertEqual(close_code(connection), code, data[:32])
        for data in [
            b"\x00\xff" * 100,
            request("/", {"Cookie": "x" * 20000}),
            request("/" + "x" * 20000, {}),
            request("/", {"Upgrade": "h2c", "Connection": "Upgrade", "HTTP2-Settings": "AAAA"}),
            request("/", {"Content-Length": str(2**40)}, "POST"),
            request(f"127.0.0.1:{program.port}", {}, "CONNECT"),
        ]:
            with connect(program) as connection:
                connection.sendall(data)
                self.assertNotRegex(read_to_end(connection), rb"^HTTP/1.. [123]")
        # These vanish: in mid-request, in mid-message, and with pictures on their way.
        with connect(program) as connection:
            connection.sendall(b"GET / HT")
        with raw_socket(program, program.view) as connection:
            connection.sendall(frame(0x82, pack(Say.VIEW, 320, 200, ONE, 60)) + b"\x82\x98")
            connection.recv(1)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    async def test_a_class_carries_on_through_it_all(self) -> None:
        os.environ["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"
        async with mock("waves") as program, contextlib.AsyncExitStack() as stack:
            stalled, *others = [
                await stack.enter_async_context(watching(program.port, program.view))
                for _ in range(30)
            ]
            await more_pictures(5, stalled)
            stalled.answering = False
            unanswered_from = len(stalled.pictures)

            async def memory_after(rounds: int) -> float:
                for _ in range(rounds):
                    await asyncio.to_thread(self.misbehave, program)
                    await more_pictures(5, *others)
                return program.megabytes()

            early = await memory_after(3)
            before, had = await program.totals(), sum(len(each.pictures) for each in others)
            self.assertLess(await memory_after(10), early + 4)
            after, have = await program.totals(), sum(len(each.pictures) for each in others)
            self.assertLessEqual(len(stalled.pictures) - unanswered_from, 8)
            # With no sharing each picture takes an encode. How many fewer it takes depends on the
            # machine's load, which sets the pages' qualities apart.
            self.assertLess(after["encodes"] - before["encodes"], 0.9 * (have - had))
            self.assertEqual(after["viewers"], 30)
            self.assertEqual(program.events, [])

    async def test_a_page_that_reads_nothing_holds_nobody_up(self) -> None:
        async with mock("waves") as program, watching(program.port, program.steer) as viewer:
            with raw_socket(program, program.view) as deaf:
                deaf.sendall(frame(0x82, pack(Say.VIEW, 320, 200, ONE, 60)))
                await more_pictures(20, viewer)
                with contextlib.suppress(ConnectionError):
                    deaf.sendall(frame(0x82, pack(Say.PING)) * 50000)
                await more_pictures(5, viewer)
                self.assertEqual((await program.totals())["viewers"], 1)

    async def test_a_vanished_page_lets_go(self) -> None:
        async with mock("card") as program:
            with raw_socket(program, program.steer) as connection:
                presses = pack(Say.BUTTON, ONE // 2, ONE, 1, 1), pack(Say.KEY, 65, 1)
                # The first in two fragments, which is allowed.
                connection.sendall(frame(0x02, presses[0][:5]) + frame(0x80, presses[0][5:]))
                connection.sendall(frame(0x82, presses[1]))
                await until(lambda: len(program.events) == 2)
            await until(lambda: len(program.events) == 4)
            self.assertEqual(
                [
                    (event["kind"], event["x"], event["code"], event["down"])
                    for event in program.events
                ],
                [
                    ("button", 0.5, 1, 1),
                    ("key", 0, 65, 1),
                    ("button", 0.5, 1, 0),
                    ("key", 0, 65, 0),
                ],
            )

    async def test_a_full_class_and_silent_strangers_leave_room_for_the_teacher(self) -> None:
        async with mock("card") as program:
            with contextlib.ExitStack() as stack:
                pupils = [stack.enter_context(raw_socket(program, program.view)) for _ in range(44)]
                self.assertEqual(status(program, f"/socket?token={program.view}", UPGRADE), 503)
                for _ in range(300):
                    stack.enter_context(connect(program))
                    await asyncio.sleep(0)
                for _ in range(4):
                    stack.enter_context(raw_socket(program, program.steer))
                self.assertEqual(status(program, f"/socket?token={program.steer}", UPGRADE), 503)
                for pupil in pupils:
                    self.assertEqual(pupil.recv(10), b"\x82\x08" + bytes(8))
                    pupil.sendall(frame(0x82, pack(Say.PING)))
                    self.assertEqual(pupil.recv(6), b"\x82\x04\x03" + bytes(3))


if "FERRY_WINDOWS" in os.environ:
    del Access.test_a_unix_socket_is_its_owners_alone
    # Under Wine the server reads too slowly for a flood to pass its limit in time.
    del Trouble.test_a_page_that_reads_nothing_holds_nobody_up

if __name__ == "__main__":
    unittest.main()
