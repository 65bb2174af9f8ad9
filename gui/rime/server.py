"""The process that holds the Session and answers the pipes. The watchdog starts it, and it ends with the watchdog."""

import gc
import io
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread

import imelm
from gui.rime.application import Application
from gui.rime.pipes import Pipes, address_file
from gui.rime.protocol import LONGEST_REQUEST, VERSION, Reply, reply_line
from imelm.composer.session import Field, Session
from imelm.translation import use_language


class Server:
    def __init__(self, session: Session, folder: Path, watchdog: int) -> None:
        self._session, self._folder, self._watchdog = session, folder, watchdog
        self._lock, self._done = Lock(), Event()  # each client has a thread, and they take turns
        self._clients: set[Pipes] = set()
        self._last_used = time.monotonic()
        self._language = ""

    def run(self) -> None:
        """The first pipes are the watchdog's, and their address goes to standard output."""
        Field(self._session).press("n")  # load the model now, while no key waits for it
        gc.collect()
        gc.freeze()  # so that later collections are brief
        own, offered = Pipes(self._folder), self._offer()
        Thread(target=self._accept, args=[offered], daemon=True).start()
        Thread(target=self._answer_watchdog, args=[own], daemon=True).start()
        sys.stdout.buffer.write(os.fsencode(own.address) + b"\n")
        sys.stdout.flush()
        self._done.wait()
        self._lock.acquire()  # for good: the store is about to be closed

    def _offer(self) -> Pipes:
        pipes = Pipes(self._folder)
        address_file(self._folder).write_bytes(os.fsencode(pipes.address))
        return pipes

    def _accept(self, pipes: Pipes) -> None:
        with suppress(OSError):  # its folder has gone, say
            while True:
                pipes.wait_for_client()
                taken, pipes = pipes, self._offer()
                Thread(target=self._answer_client, args=[taken], daemon=True).start()
        self._done.set()

    def _answer_watchdog(self, pipes: Pipes) -> None:
        pipes.wait_for_client()
        self._converse(pipes)
        self._done.set()

    def _answer_client(self, pipes: Pipes) -> None:
        self._clients.add(pipes)
        self._converse(pipes)
        self._last_used = time.monotonic()
        self._clients.remove(pipes)

    def _converse(self, pipes: Pipes) -> None:
        """Any failure closes the pipes, which is how the client learns of it. Its message could hold typed text."""
        applications: dict[str, Application] = {}
        greeted = False
        with suppress(Exception), io.BufferedReader(pipes.requests) as requests, pipes.replies:  # type: ignore[type-var]
            while (line := requests.readline(LONGEST_REQUEST)).endswith(b"\n"):
                request = line.decode().split()
                if greeted == (request[0] == "hello"):  # it comes first, and only once
                    break
                with self._lock:
                    reply = self._answer(request, applications) if greeted else self._greet(*request[1:])
                pipes.replies.write(reply_line(reply))
                greeted = greeted or request[1] == str(VERSION)
                if request == ["quit"]:
                    self._done.set()
                elif request[-1] in ("reset", "close"):
                    gc.collect()  # a Field's arrays are large, and too few to prompt a collection
                if application := applications.get(request[0]):
                    self._work_ahead(application.field, pipes)

    def _greet(self, version: str, language: str = "") -> Reply:
        if language and language != self._language:
            use_language(language)
            self._language = language
        processes = ("process", os.getpid()), ("watchdog", self._watchdog)
        return [("version", VERSION), ("release", imelm.__version__), *processes]

    def _answer(self, request: list[str], applications: dict[str, Application]) -> Reply:
        match request:
            case ["ping" | "quit"]:
                return [("unused", 0 if self._clients else int(time.monotonic() - self._last_used))]
            case [number, "close"]:
                applications.pop(number, None)
                return []
            case [number, *rest] if number.isdigit():
                if number not in applications:
                    applications[number] = Application(self._session)
                return applications[number].answer(rest)
        raise ValueError

    def _work_ahead(self, field: Field, pipes: Pipes) -> None:
        more = True
        while more and not pipes.has_request():
            with self._lock:
                more = field.idle()


def main(folder: str, watchdog: str, model: str) -> None:
    with Session(Path(model) if model else None, in_other_applications=True) as session:
        Server(session, Path(folder), int(watchdog)).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
