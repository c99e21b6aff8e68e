"""The `synthlang` command, forked from a process that has already imported the libraries for models.

They take five seconds to load, which is more than most examples in the docs take to run. `serve SOCKET`
loads them and waits, and `call SOCKET ARGUMENT...` runs the command with the caller's streams and folder.
"""

import json
import os
import socket
import sys
from importlib import import_module

LIBRARIES = ("torch._dynamo", "transformers.models.gpt2.modeling_gpt2", "stanza", "spacy")
STREAMS = [0, 1, 2]


def serve(path):
    for name in LIBRARIES:
        import_module(name)
    server = socket.socket(socket.AF_UNIX)
    server.bind(path)
    server.listen()
    print("ready", flush=True)
    while True:
        caller, _ = server.accept()
        if not os.fork():
            answer(caller)
        caller.close()


def answer(caller):
    """Fork once more, so that the command ends as Python does, and its exit status can be sent."""
    _, streams, _, _ = socket.recv_fds(caller, 1, len(STREAMS))
    arguments, folder, environment = json.load(caller.makefile())
    if command := os.fork():
        caller.sendall(str(os.waitstatus_to_exitcode(os.waitpid(command, 0)[1])).encode())
        os._exit(0)
    for theirs, ours in zip(streams, STREAMS):
        os.dup2(theirs, ours)
    os.chdir(folder)
    os.environ.update(environment)
    sys.argv = ["synthlang", *arguments]
    import_module("synthlang.cli").main()


def call(path, *arguments):
    server = socket.socket(socket.AF_UNIX)
    server.connect(path)
    socket.send_fds(server, [b"!"], STREAMS)
    server.sendall(json.dumps([arguments, os.getcwd(), dict(os.environ)]).encode())
    server.shutdown(socket.SHUT_WR)
    sys.exit(int(server.makefile().read()))


if __name__ == "__main__":
    {"serve": serve, "call": call}[sys.argv[1]](*sys.argv[2:])
