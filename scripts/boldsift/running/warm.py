"""A process that has loaded the libraries once, and forks for each local job of a run.

Most jobs take less time than loading NumPy and numba does. Only Linux has it: elsewhere, system
libraries do not survive a fork.
"""

import gc
import importlib
import os
import select
import socket
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from boldsift.running import code, start
from boldsift.running.job import run_as_process
from boldsift.running.orders import Order, installed_versions, shared_order

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
LONGEST_REQUEST = 4096


@cache
def launch() -> subprocess.Popen[bytes]:
    """Start it, and tell this run's jobs where it listens. It ends when this process does."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
        listener.bind("")  # Linux picks a name that is no file
        listener.listen()
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | ONE_THREAD,
        )
        os.environ[start.WARM_VARIABLE] = listener.getsockname()[1:].decode()
    return process


def _is_from_this_user(connection: socket.socket) -> bool:
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    _, user, _ = struct.unpack("3i", credentials)
    return user == os.getuid()


def _load(order: Order) -> None:
    """What the job will import. If that fails, it fails again in the job, which reports it."""
    with suppress(Exception):
        for file in order.code.files:
            importlib.import_module(code.module_name(Path(file)))
        if compiled := sys.modules.get("boldsift.solvers.compiled"):
            compiled.wake()
    gc.freeze()


def _end_with(connection: socket.socket) -> None:
    """Snakemake stops a job by stopping its command, which holds the other end."""
    connection.recv(1)
    os._exit(1)


def _serve(connection: socket.socket, order: Order, request: list[str]) -> None:
    threading.Thread(target=_end_with, args=[connection], daemon=True).start()
    if code.last_edit() == order.code.last_edit:
        status = run_as_process(order)
    else:  # what is loaded here may be other code than is on disk
        status = subprocess.run([sys.executable, "-P", start.__file__, *request]).returncode
    sys.stdout.flush()
    connection.send(bytes([status != 0]))


def main(listener: socket.socket) -> None:
    installed_versions()
    gc.set_threshold(100_000)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            if not _is_from_this_user(connection):
                continue
            request = connection.recv(LONGEST_REQUEST).decode().split(" ", 1)
            order = shared_order(*request)
            _load(order)
            if os.fork() == 0:
                listener.close()
                try:
                    _serve(connection, order, request)
                finally:
                    os._exit(0)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main(socket.socket(fileno=int(sys.argv[1])))
