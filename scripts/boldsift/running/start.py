"""The command behind every rule: `python -P start.py SCHEDULE JOB`.

It is run as a file and imports next to nothing, since it mostly hands the job to the warm process.
"""

import os
import socket
import sys

WARM_VARIABLE = "BOLDSIFT_WARM"  # the name of the warm process's socket, where a run has one


def _hand_over(connection: socket.socket, schedule: str, job: str) -> int | str:
    connection.send(f"{schedule} {job}".encode())
    status = connection.recv(1)
    return status[0] if status else f"Error: {job} was killed, perhaps for lack of memory."


def main(schedule: str, job: str) -> int | str:
    if name := os.environ.get(WARM_VARIABLE):
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as connection:
            if connection.connect_ex(f"\0{name}") == 0:
                return _hand_over(connection, schedule, job)

    # A conda environment holds our dependencies, but not the library itself.
    sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(__file__))))  # noqa: PTH120
    from boldsift.running.job import run_as_process
    from boldsift.running.orders import shared_order

    return run_as_process(shared_order(schedule, job))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
