#!/usr/bin/python3
"""The zip's programs and the tests' own, through Wine. Each class is one of CTest's tests."""

import json
import math
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from subprocess import PIPE

from PIL import Image, ImageChops, ImageStat
from program import serving, until
from viewer import size_of, watching

SOURCE = Path(os.environ["FERRY_SOURCE"])
BUILD = Path(os.environ["FERRY_WINDOWS"])
ZIP = Path(os.environ["FERRY_ZIP"])
FRACTAL = ("wine", f"{ZIP}/bin/ferry-fractal.exe", "--window", "64x48")
BRIEF = (*FRACTAL, "--headless", "--frames", "2")
ODD_NAME = "é 日本 🌊"  # no one code page of Windows has all of these


def run(*command: str | Path, status: int = 0) -> subprocess.CompletedProcess[bytes]:
    result = subprocess.run(command, capture_output=True, check=False)
    assert result.returncode == status, (result.returncode, result.stdout[-3000:], result.stderr)
    return result


def said(*command: str | Path, status: int = 0) -> str:
    return run(*command, status=status).stderr.decode()


def in_cmd(flags: str) -> tuple[str, ...]:
    """The command for a brief run whose flags may hold cmd's redirections."""
    program = "Z:" + BRIEF[1].replace("/", "\\")
    Path("go.bat").write_text(f'@"{program}" {" ".join(BRIEF[2:])} {flags}\n')
    return "wine", "cmd", "/c", "go.bat"


def files() -> list[str]:
    return sorted(path.name for path in Path().iterdir())


def is_writing() -> bool:
    try:
        return any(path.stat().st_size for path in Path().glob(".ferry*"))
    except FileNotFoundError:  # a demo first tries the folder with files that it removes at once
        return False


def exports(library: Path) -> set[str]:
    table = run("x86_64-w64-mingw32-objdump", "-p", library).stdout.decode()
    return set(re.findall(r"^\t\[ *\d+\] (\w+)$", table, re.MULTILINE))


class InFolder(unittest.IsolatedAsyncioTestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder.name)


class Zip(InFolder):
    def test_it_needs_only_what_windows_has(self) -> None:
        system = {"advapi32", "bcrypt", "gdi32", "kernel32", "msvcrt", "opengl32", "shell32"}
        system |= {"user32", "ws2_32", "setupapi", "version"}
        for binary in ZIP.glob("bin/*"):
            table = run("x86_64-w64-mingw32-objdump", "-p", binary).stdout.decode().lower()
            needed = set(re.findall(r"dll name: (\S+)\.dll", table))
            self.assertIn("kernel32", needed)
            self.assertLessEqual(needed, system | {"ferry"} if binary.suffix == ".dll" else system)
            self.assertNotIn(b"cudaErrorInsufficientDriver", binary.read_bytes(), binary)

    def test_it_has_each_licence(self) -> None:
        built = "cjson glew glfw3 imgui kissfft libjpeg-turbo libpng1.6 libwebsockets"
        ready = "ferry gcc-mingw-w64-base libcglm-dev libz-mingw-w64 mingw-w64-common"
        for name in f"{built} {ready}".split():
            self.assertIn(b"Copyright", (ZIP / f"licences/{name}.txt").read_bytes())
        self.assertTrue((ZIP / "licences/common-licenses/GPL-3").is_file())

    def test_each_dll_exports_what_the_library_does_on_linux(self) -> None:
        for folder, name in ("ferry", "ferry"), ("display", "ferry_display"):
            library = f"{os.environ['FERRY_BINARY']}/common/{folder}/lib{name}.so"
            on_linux = run("nm", "-D", "--defined-only", "-j", library).stdout.decode().split()
            self.assertEqual(exports(ZIP / f"bin/{name}.dll"), set(on_linux))

    def test_a_demo_says_that_it_has_no_cuda_and_asks_for_nvidias_gl(self) -> None:
        self.assertIn("this build has no CUDA", said(*FRACTAL, "--frames", "2").splitlines()[0])
        self.assertIn("NvOptimusEnablement", exports(ZIP / "bin/ferry-fractal.exe"))

    def test_hello_and_the_bench_run(self) -> None:
        self.assertIn(
            "by the cpu route", said("wine", ZIP / "bin/ferry-hello.exe", "--frames", "2")
        )
        flags = ("--kib", "64", "--seconds", "0.01", "--chart", "c.svg")
        table = run("wine", ZIP / "bin/ferry-bench.exe", *flags).stdout.decode()
        self.assertRegex(table, r"(?m)^  cpu .* right$")
        self.assertIn("needs EGL", said("wine", ZIP / "bin/ferry-bench.exe", "--mesa", status=2))
        self.assertIn("</svg>", Path("c.svg").read_text())

    def test_the_doctors_manual_comes_with_it(self) -> None:
        self.assertIn("(doctor.md#on-windows)", (ZIP / "windows.md").read_text())
        self.assertIn("## On Windows", (ZIP / "doctor.md").read_text())

    def test_ferry_run_says_why_not(self) -> None:
        self.assertIn("needs Linux", said("wine", ZIP / "bin/ferry-run.exe", "x", status=125))

    def test_a_program_in_msvcs_dialect_uses_the_dlls(self) -> None:
        includes = (f"/I{ZIP}/include", f"/I{SOURCE}/common/base")
        # As Clang, and then as cl.exe, which has none of its attributes.
        for dialect in (), ("/U__clang__",):
            flags = ("--driver-mode=cl", "/c", "/W3", "/WX", "/GS-", "/Zl", "/std:c11", *dialect)
            run("clang-19", *flags, *includes, "--", SOURCE / "tests/windows/programs/outside.c")
        run(
            "lld-link-19", "/entry:start", "/subsystem:console", "outside.obj", *ZIP.glob("lib/*.a")
        )
        run("env", f"WINEPATH={ZIP}/bin", "wine", "outside.exe")


class Pictures(InFolder):
    def test_each_demo_draws_what_it_does_on_linux(self) -> None:
        sizes = {"ocean": 64, "nbody": 1024, "fluid": 64, "surface": 32, "bloom": 0, "fractal": 0}
        demos = {path.parent.name for path in SOURCE.glob("apps/*/render.c")}
        self.assertEqual(demos, set(sizes))
        for demo, size in sizes.items():
            flags = ["--headless", "--route", "cpu", "--frames", "5", "--window", "192x128"]
            flags += ["--size", str(size)] if size else []
            run(f"ferry-{demo}", *flags, "--screenshot", "linux.png")
            run("wine", ZIP / f"bin/ferry-{demo}.exe", *flags, "--screenshot", "windows.png")
            with (
                self.subTest(demo),
                Image.open("linux.png") as one,
                Image.open("windows.png") as two,
            ):
                error = max(ImageStat.Stat(ImageChops.difference(one, two)).rms)
                print(f"{demo}: {20 * math.log10(255 / error) if error else math.inf:.1f} dB")
                self.assertGreater(max(ImageStat.Stat(one).stddev), 5, "the picture is blank")
                self.assertLess(error, 0.5)


class Files(InFolder):
    def test_names_are_utf8_with_either_slash_and_a_file_is_replaced(self) -> None:
        Path(ODD_NAME).mkdir()
        picture = Path(f"{ODD_NAME}/{ODD_NAME}.png")
        picture.write_text("old")
        run(*BRIEF, "--screenshot", picture, "--report", f"{ODD_NAME}\\r.json", "--dump", "NUL")
        with Image.open(picture) as image:
            self.assertEqual(image.size, (64, 48))
        os.chdir(ODD_NAME)
        self.assertEqual(files(), ["r.json", picture.name])
        self.assertEqual(json.loads(Path("r.json").read_text())["frames"], 2)

    def test_standard_output_is_binary(self) -> None:
        run(*BRIEF, "--record", "v.y4m")
        self.assertEqual(run(*BRIEF, "--record", "-").stdout, Path("v.y4m").read_bytes())

    def test_a_wrong_path_is_refused_at_once_with_its_name(self) -> None:
        Path("folder").mkdir()
        for flags, status, words in [
            (("--report", f"{ODD_NAME}\\r.json"), 1, f'"{ODD_NAME}\\r.json": No such file'),
            (("--report", "\x1b\u202e\\r.json"), 1, '"\\x1b\\xe2\\x80\\xae\\r.json"'),
            (("--report", "what?.json"), 1, "a name that this file system allows"),
            (("--report", "12:30.json"), 1, "a name that this file system allows"),
            (("--report", "folder"), 1, "name a file inside it"),
            (("--report", "É.json", "--dump", ".\\é.JSON"), 2, "give each its own file"),
        ]:
            self.assertIn(words, said(*BRIEF, *flags, status=status))
        self.assertEqual(files(), ["folder"])

    def test_a_file_that_cannot_be_finished_leaves_the_old_one(self) -> None:
        Path("v.y4m").write_text("old")
        # cmd holds the file open, which on Windows keeps it from being replaced.
        self.assertIn("has it open", said(*in_cmd("--record v.y4m <v.y4m"), status=1))
        self.assertEqual((files(), Path("v.y4m").read_text()), (["go.bat", "v.y4m"], "old"))

    def test_a_file_that_the_shell_has_opened_is_known_by_any_name(self) -> None:
        run(*in_cmd("--report .\\R.json >r.json"))
        self.assertEqual(json.loads(Path("r.json").read_text())["frames"], 2)
        run(*in_cmd("--report r.json 2>R.JSON"), status=2)
        self.assertIn("standard error both write", Path("r.json").read_text())

    def test_the_rest_of_the_system_code(self) -> None:
        run("wine", BUILD / "cpu/tests/system.exe")
        self.assertEqual(said("wine", BUILD / "cpu/tests/system.exe", "late", status=1), "late")

    def test_a_new_picture_takes_a_new_name(self) -> None:
        Path("ferry-fractal-001.png").write_text("old")
        run(*FRACTAL, "--headless")
        self.assertEqual(files(), ["ferry-fractal-001.png", "ferry-fractal-002.png"])

    def test_ctrl_c_ends_a_run_with_its_files_whole(self) -> None:
        flags = ("--headless", "--frames", "1000000", "--record", "v.y4m", "--report", "r.json")
        with subprocess.Popen((*FRACTAL, *flags), stderr=PIPE) as demo:
            while demo.poll() is None and not is_writing():
                time.sleep(0.05)
            demo.send_signal(signal.SIGINT)  # which Wine turns into Ctrl-C
            self.assertIn(b"stopped after", demo.communicate()[1])
        self.assertEqual((demo.returncode, files()), (130, ["r.json", "v.y4m"]))
        frames = Path("v.y4m").read_bytes().partition(b"\n")[2]
        count = json.loads(Path("r.json").read_text())["frames"]
        self.assertEqual(len(frames), count * (len("FRAME\n") + 64 * 48 * 3 // 2))


class Displays(InFolder):
    def test_the_dll_passes_its_suites(self) -> None:
        for name in "pictures", "displays":
            run("env", f"WINEPATH={ZIP}/bin", "wine", BUILD / f"cpu/tests/{name}.exe")

    async def test_a_demo_reaches_a_page(self) -> None:
        async with (
            serving(*FRACTAL, "--serve", "0") as demo,
            watching(demo.port, demo.steer) as page,
        ):
            await until(lambda: page.jpeg and size_of(page.jpeg) == (320, 200))

    def test_an_address_that_cannot_be_had_is_refused(self) -> None:
        self.assertIn("give a port", said(*FRACTAL, "--serve", "unix:s", status=2))
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = str(taken.getsockname()[1])
            self.assertIn("has taken it", said(*FRACTAL, "--serve", port, status=1))


class Routes(InFolder):
    def test_they_pass_against_the_double(self) -> None:
        run("wine", BUILD / "cuda/tests/routes.exe")


class Cuda(InFolder):
    def test_every_kernel_has_been_compiled(self) -> None:
        folders = "common", "apps", "examples"
        kernels = {path for folder in folders for path in SOURCE.glob(f"{folder}/**/*.cu")}
        kernels.remove(SOURCE / "examples/porting/fountain.cu")  # which needs GLUT
        compiled = [path.read_text() for path in BUILD.glob("cuda/**/*.cu.obj.ptx")]
        self.assertEqual(sum(".entry" in text for text in compiled), len(kernels))

    def test_nvidias_runtime_finds_no_driver_and_the_cpu_computes(self) -> None:
        demo = ("wine", BUILD / "cuda/bin/ferry-fractal.exe", *BRIEF[2:])
        report = json.loads(run("env", "-u", "CUDA_VISIBLE_DEVICES", *demo, "--report", "-").stdout)
        self.assertEqual((report["route"], report["reason"]), ("cpu", "no-driver"))
        self.assertIn("no NVIDIA driver", said(*demo, "--route", "staged", status=1))


if __name__ == "__main__":
    unittest.main()
