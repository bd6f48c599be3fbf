"""Importing, threads, signals, forks, garbage collection and exit, each in a new process."""

import pytest
from support import python


def test_importing_loads_neither_cuda_nor_gl() -> None:
    maps = python("ferry.doctor(); print(open('/proc/self/maps').read())").stdout
    assert "libc." in maps
    assert not [name for name in ("libferry", "libcuda", "libGL", "libEGL") if name in maps]


def test_importing_lets_threads_mix_their_gl_unless_the_user_has_chosen() -> None:
    ask = "import os; print(os.environ['__GLVND_DISALLOW_PATCHING'])"
    assert python(ask).stdout == "1\n"
    assert python(ask, __GLVND_DISALLOW_PATCHING="0").stdout == "0\n"


@pytest.mark.parametrize("kind", ["window=True", "headless=True", "serve=0"])
def test_exit_with_a_viewer_that_a_daemon_is_using(kind: str) -> None:
    ran = python(f"""
        import threading
        viewer, started = ferry.Viewer((64, 64), {kind}), threading.Event()
        def use():
            try:
                while True:
                    viewer.show(np.eye(64)), viewer.screenshot(), viewer.info, started.set()
            except ferry.StateError:
                pass
        threading.Thread(target=use, daemon=True).start()
        started.wait()
    """)
    assert "Traceback" not in ran.stderr


def test_a_viewer_that_is_opened_at_exit() -> None:
    ran = python("""
        import atexit
        atexit.register(lambda: print(ferry.imshow(np.eye(600)).screenshot().shape))
        ferry.imshow(np.eye(9))
    """)
    assert ran.stdout == "(600, 600, 4)\n"


def test_collecting_a_viewer_frees_the_window() -> None:
    python("""
        import gc
        ferry.Viewer((9, 9), window=True).show(np.eye(9))
        circle = [ferry.Viewer((9, 9), window=True)]
        circle.append(circle)
        del circle
        gc.collect()
        ferry.Viewer((9, 9), window=True)
    """)


def test_closing_while_other_threads_call() -> None:
    python("""
        import threading
        from concurrent.futures import ThreadPoolExecutor
        def repeat(call, started):
            try:
                while True:
                    call(), started.release()
            except ferry.StateError:
                return True
        for _ in range(5):
            viewer, started = ferry.Viewer((64, 64), headless=True), threading.Semaphore(0)
            calls = [lambda: viewer.show(np.eye(64)), viewer.screenshot, lambda: viewer.info] * 2
            with ThreadPoolExecutor(9) as pool:
                ends = [pool.submit(repeat, call, started) for call in calls]
                ends.append(pool.submit(viewer.wait))
                assert all(started.acquire() for _ in range(100))
                pool.submit(viewer.close), viewer.close()
                assert all(end.result() for end in ends)
    """)


def test_ctrl_c_ends_a_wait_and_a_loop_and_leaves_the_viewer_working() -> None:
    python("""
        import signal
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        viewer = ferry.imshow(np.eye(512))
        def loop():
            while True:
                ferry.imshow(np.eye(9)), viewer.screenshot(), viewer.info
        for step, call in enumerate([ferry.wait] + [loop] * 20):
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.001 * (1 + step))
                call()
                raise SystemExit("it returned")
            except KeyboardInterrupt:
                pass
        assert ferry.imshow(np.eye(512)).screenshot()[7, 7, 0] == 255
        ferry.close()
        ferry.Viewer(window=True)
    """)


def test_ctrl_c_while_opening_frees_the_window() -> None:
    python("""
        import signal
        library = ferry._library.display()
        open_viewer = library.ferry_viewer_open
        library.ferry_viewer_open = lambda *a: open_viewer(*a) or signal.raise_signal(signal.SIGINT)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            ferry.Viewer(window=True)
            raise SystemExit("it returned")
        except KeyboardInterrupt:
            library.ferry_viewer_open = open_viewer
            ferry.Viewer(window=True)
    """)


def test_a_signal_handler_may_close_the_viewer_in_mid_call() -> None:
    python("""
        import signal
        for _ in range(3):
            viewer = ferry.Viewer((1024, 1024), headless=True)
            signal.signal(signal.SIGALRM, lambda *_: viewer.close())
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            try:
                while True:
                    assert viewer.screenshot()[..., 3].all()
            except ferry.StateError:
                assert viewer.closed
    """)


def test_a_forked_child_is_refused_and_harms_nothing() -> None:
    ran = python("""
        import os, sys, threading
        viewer, ending = ferry.imshow(np.eye(512)), threading.Event()
        def use():
            while not ending.is_set():
                ferry.imshow(np.eye(512)).screenshot()
        thread = threading.Thread(target=use)
        thread.start()
        for _ in range(20):
            if not (child := os.fork()):
                for call in (lambda: viewer.show(np.eye(9)), viewer.screenshot, lambda: viewer.info,
                             lambda: ferry.imshow(np.eye(9)), lambda: ferry.Viewer(headless=True)):
                    try:
                        call()
                    except ferry.StateError as error:
                        print("forked" in str(error), flush=True)
                assert viewer.wait()
                sys.exit(7)
            assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
        ending.set(), thread.join()
        assert viewer.screenshot()[7, 7, 0] == 255
    """)
    assert ran.stdout.split() == ["True"] * 100


def test_a_child_that_forks_before_any_use_has_a_viewer_of_its_own() -> None:
    python("""
        import os
        child = os.fork()
        assert ferry.Viewer((9, 9), headless=True).screenshot().shape == (9, 9, 4)
        assert not child or os.waitpid(child, 0)[1] == 0
    """)
