"""A project's home and its connection to Neo4j, which every verb shares."""

import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from fln.errors import MissingStepError
from fln.graph import store
from fln.graph.connection import Address, Database, NotAnsweringError
from fln.graph.server import Server
from fln.parallel import cluster
from fln.progress import begin_work
from fln.project.snapshot import Snapshot

T = TypeVar("T")


class Session:
    def __init__(self, home: str | Path | None = None, *, scheduler: str | None = None) -> None:
        """`home` defaults to FLN_HOME, then to ./.fln. `scheduler` is the address of a Dask cluster to compute on."""
        self.home = Path(home or os.environ.get("FLN_HOME") or ".fln").expanduser().resolve()
        self.scheduler = scheduler
        self._external = Address.from_environment()
        self._server = Server(self.home)
        self._database: Database | None = None
        self._connecting = threading.Lock()

    def close(self) -> None:
        """Close the connection. The server stays up until it has been idle for a while."""
        if self._database:
            self._database.close()
            self._database = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _is_new(self) -> bool:
        return not self._external and not self._server.has_data

    def _read(self, read: Callable[[Snapshot], T]) -> T:
        """What `read` gets from one whole generation of the graph. It may be called again, so it should only read."""
        if self._is_new:
            raise MissingStepError(f"{self.home}: {store.NOTHING_LOADED}")
        return store.read_whole(self._connect(), lambda database: read(Snapshot(database)))

    @contextmanager
    def _writing(self, *, expected_bytes: int = 0) -> Iterator[store.Writer]:
        connect = partial(self._connect, expected_bytes)
        with cluster(self.scheduler), store.writing(connect, may_hold_other_data=bool(self._external)) as writer:
            yield writer

    def _connect(self, expected_bytes: int = 0) -> Database:
        begin_work()
        with self._connecting:
            if self._database:
                try:
                    self._database.read("store/ping")
                    return self._database
                except NotAnsweringError:  # it may have stopped since this session last used it
                    self.close()
            database = (
                Database(self._external) if self._external else self._server.connect(expected_bytes=expected_bytes)
            )
            weakref.finalize(self, database.close)
            self._database = database
            return database
