#!/usr/bin/env python3
"""Times each demo at its defaults in a window of Xvfb, with the GPUs hidden unless --gpu is given.

    taskset -c 0,1 tests/demo/first_minute.py [--gpu] [--bin FOLDER] [--seconds S] [DEMO...]

Each demo starts twice: with an empty cache of compiled shaders, as on a first run, and again with
that cache. Each start gives the seconds to the first picture and to the second, since the first may
be a preview. The frame rate is the second run's, from its second picture on. It needs Xvfb.
"""

import argparse
import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DEMOS = ["ocean", "nbody", "fluid", "fractal", "bloom", "surface"]
WIDTH, HEIGHT = 1280, 720
PATIENCE = 60  # seconds


@contextmanager
def x_server(folder: Path) -> Iterator[str]:
    """Gives the name of a new display, whose pixels are a file in the folder."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    command += ["-fbdir", str(folder), "-nolisten", "tcp"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            number = server.stdout.readline().strip() if server.stdout else ""
            if not number:
                raise SystemExit("Xvfb did not start")
            yield f":{number}"
        finally:
            server.terminate()


def read_row(folder: Path, row: int) -> bytes:
    """The colours of a row of the screen, counted from the bottom."""
    with (folder / "Xvfb_screen0").open("rb") as screen:
        screen.seek(-4 * WIDTH * (row + 1), os.SEEK_END)
        pixels = bytearray(screen.read(4 * WIDTH))
    del pixels[3::4]
    return bytes(pixels)


def await_change(folder: Path, row: int, old: bytes, demo: subprocess.Popen[str]) -> float:
    """Gives the time at which the row changed, or the demo ended."""
    deadline = time.monotonic() + PATIENCE
    while demo.poll() is None and read_row(folder, row) == old:
        if time.monotonic() > deadline:
            raise SystemExit(f"the demo showed nothing new in {PATIENCE} s")
        time.sleep(0.01)
    return time.monotonic()


def run(program: Path, folder: Path, seconds: float, gpu: bool) -> tuple[str, float]:
    """Gives the times of the first two pictures, and the frames a second after them."""
    report = folder / "report.json"
    with x_server(folder) as display:
        environment = os.environ | {
            "DISPLAY": display,
            "MESA_SHADER_CACHE_DIR": str(folder / "cache"),
            "__GL_SHADER_DISK_CACHE_PATH": str(folder),  # NVIDIA's
        }
        if not gpu:
            environment["CUDA_VISIBLE_DEVICES"] = "-1"
        environment.pop("WAYLAND_DISPLAY", None)
        command = [str(program), "--report", str(report)]
        launched = time.monotonic()
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as demo:
            try:
                # A picture arrives from the top down, so its bottom row comes last.
                first = await_change(folder, 0, bytes(3 * WIDTH), demo)
                second = await_change(folder, HEIGHT // 2, read_row(folder, HEIGHT // 2), demo)
                time.sleep(seconds)
                demo.send_signal(signal.SIGINT)
                said = demo.communicate(timeout=PATIENCE)[1]
            finally:
                demo.kill()
    if demo.returncode != 0:
        raise SystemExit(f"{program} failed:\n{said}")
    # Two frames came before those seconds, and the last one ended after them.
    rate = (json.loads(report.read_text())["frames"] - 3) / seconds
    return f"{first - launched:.2f} s, {second - launched:.2f} s", rate


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("demos", nargs="*", metavar="DEMO", default=DEMOS)
    parser.add_argument("--gpu", action="store_true", help="let the demos use a GPU")
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[2] / "build" / "bin")
    parser.add_argument("--seconds", type=float, default=60, help="to run each for (default 60)")
    options = parser.parse_args()
    programs = {name: options.bin / f"ferry-{name}" for name in options.demos}
    if not 0 < options.seconds < float("inf"):
        parser.error("--seconds must be above 0")
    for program in programs.values():
        if not program.is_file():
            parser.error(f"there is no {program}; build it, or name its folder with --bin")

    print("| demo | first two pictures, first run | the same, later runs | frames a second |")
    print("|---|---|---|---|")
    for name, program in programs.items():
        with tempfile.TemporaryDirectory() as folder:
            cold, _ = run(program, Path(folder), 1, options.gpu)
            warm, rate = run(program, Path(folder), options.seconds, options.gpu)
        print(f"| {name} | {cold} | {warm} | {rate:.1f} |", flush=True)


if __name__ == "__main__":
    main()
