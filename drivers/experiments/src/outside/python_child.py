"""Calls users' functions for one rank of `epitome run`. python.cpp describes the messages.

The program holds this text and passes it to `python3 -c`, so it needs no installed package but
NumPy, and must work on the old Pythons of clusters.
"""

import glob
import inspect
import json
import os
import random
import struct
import sys
import time
import traceback
import types
from typing import Any, Callable, Dict, List, Optional

try:
    import numpy as np
except ImportError:
    sys.exit(3)  # The rank then tries another Python.

CHANNEL = 3
LENGTH = struct.Struct("<Q")


class Refusal(Exception):
    """Its text is the whole message."""


class Host:
    def __init__(self) -> None:
        self.folder = ""
        self.modules: Dict[str, Any] = {}  # or the exception that running the file raised
        self.seed_names: Dict[Any, Optional[str]] = {}

    def start(self, body: memoryview, folder: str, prefix: str) -> bytes:
        """Work in the config's folder, and find the package that came with the program."""
        self.folder = folder
        if os.path.isdir(folder):
            os.chdir(folder)
        for pattern in "python", "lib/python3*/*-packages":
            found = glob.glob(os.path.join(glob.escape(prefix), pattern, "epitome"))
            sys.path += map(os.path.dirname, found)
        return b""

    def check(self, source: memoryview, file: str, function: str) -> bytes:
        code = compile(bytes(source), file, "exec")
        if function not in code.co_names and ("*",) not in code.co_consts:
            raise Refusal(f"{file} has no function '{function}'")
        return b""

    def load(self, source: memoryview, file: str, function: str) -> bytes:
        if file not in self.modules:
            try:
                self.modules[file] = self.run_file(bytes(source), file)
            except BaseException as error:
                self.modules[file] = Refusal(message_of(error))
        if isinstance(self.modules[file], Refusal):
            raise Refusal(str(self.modules[file]))
        found = getattr(self.modules[file], function, None)
        if not callable(found):
            raise Refusal(f"{file} has no function '{function}'")
        return ",".join(parameters_of(found)).encode()

    def run_file(self, source: bytes, file: str) -> types.ModuleType:
        path = os.path.join(self.folder, file)
        name = os.path.splitext(os.path.basename(file))[0]
        while name in sys.modules:
            name += "_"
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = path
        sys.path.insert(0, os.path.dirname(path))
        exec(compile(source, file, "exec"), vars(module))
        return module

    def call(
        self, body: memoryview, file: str, name: str, seed: int, given: List[Any], named: List[Any]
    ) -> bytes:
        values, offset = [], 0
        for _, value, *shape in given + named:
            if shape:
                value = np.ndarray(shape[0], value, body, offset)
                offset += padded(value.nbytes)
            values.append(value)
        count = len(given)
        keywords = {entry[0]: value for entry, value in zip(named, values[count:])}
        function = getattr(self.modules[file], name)
        if given[-1][0] == "seed":
            if (file, name) not in self.seed_names:
                self.seed_names[file, name] = seed_name(function, count - 1)
            keyword = self.seed_names[file, name]
            if keyword is not None:
                count -= 1
                keywords = {keyword: seed, **keywords} if keyword else keywords
        # A function that draws from the global generators must not depend on earlier tasks.
        random.seed(seed)
        np.random.seed(seed)
        start = time.perf_counter()
        answer = function(*values[:count], **keywords)
        seconds = time.perf_counter() - start
        if given[0][0] == "source":
            answer = images_in(answer, len(values[0]))
        arrays = [packed(each, name) for each in arrays_in(answer, given[0][0] == "seed")]
        return b"".join([struct.pack("<d", seconds), *arrays])


def images_in(answer: Any, sources: int) -> Any:
    """A matcher may also return a dict, what `epitome.match` does, or a matrix of 0 and 1."""
    answer = answer.to_dict() if hasattr(answer, "to_dict") else answer
    if isinstance(answer, dict):
        if not answer.keys() <= set(range(sources)):
            raise Refusal(f"the keys of its dict must be the sources, from 0 to {sources - 1}")
        return [answer.get(source, -1) for source in range(sources)]
    if isinstance(answer, np.ndarray) and answer.ndim == 2 and np.isin(answer, (0, 1)).all():
        if answer.sum(axis=1).max() <= 1:
            return np.where(answer.any(axis=1), answer.argmax(axis=1), -1)
    return answer


def arrays_in(answer: Any, is_generated: bool) -> List[Any]:
    is_several = isinstance(answer, tuple) and len(answer) in (2, 3)
    has_graphs = is_several and (hasattr(answer[1], "edges") or np.ndim(answer[1]) == 2)
    if is_generated and (has_graphs or hasattr(answer, "source_graph")):
        from epitome._graphs import arrays_of_pair

        return arrays_of_pair(answer)
    return list(answer) if is_several and len(answer) == 2 and np.ndim(answer[0]) == 2 else [answer]


def parameters_of(function: Callable[..., Any]) -> List[str]:
    """Those that can be given by name. A compiled function may not tell."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    return [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]


def seed_name(function: Callable[..., Any], place: int) -> Optional[str]:
    """The keyword that takes the seed: None if it goes by its place, and "" if nothing takes it."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        return None
    for name in "seed", "random_state":
        if name in parameters_of(function):
            return name
    placed = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    if any(p.default is p.empty for p in placed[place:]) or any(
        p.kind == p.VAR_POSITIONAL for p in parameters
    ):
        return None
    return "seed" if any(p.kind == p.VAR_KEYWORD for p in parameters) else ""


def padded(size: int) -> int:
    return size + -size % 8


def packed(answer: Any, function: str) -> bytes:
    try:
        array = np.asarray(answer)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "biuf":
        raise Refusal(f"{function} returned {answer!r:.100}, which is no array of numbers")
    head = struct.pack(f"<{array.ndim + 1}Q", array.ndim, *array.shape)
    return head + array.astype("<f8").tobytes()


def message_of(error: BaseException) -> str:
    """The exception, after the last line of the user's own files that it passed."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: SyntaxError: {error.msg}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename[:1] != "<"]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f"{own[-1].filename}:{own[-1].lineno}: " if own else ""
    return f"{place}{type(error).__name__}: {error}"


def serve() -> None:
    os.set_inheritable(CHANNEL, False)
    requests, replies = open(CHANNEL, "rb"), open(CHANNEL, "wb", closefd=False)
    host, own_id = Host(), os.getpid()
    while True:
        length = requests.read(LENGTH.size)
        if not length:
            return
        request = bytearray(LENGTH.unpack(length)[0])
        requests.readinto(request)
        first, end = LENGTH.size, LENGTH.size + LENGTH.unpack_from(request)[0]
        action, *arguments = json.loads(request[first:end].decode(errors="surrogateescape"))
        end = padded(end)
        try:
            reply = b"\0" + getattr(host, action)(memoryview(request)[end:], *arguments)
        except BaseException as error:
            reply = b"\1" + message_of(error).encode(errors="replace")
        if os.getpid() != own_id:  # The function has forked, and only the parent may answer.
            os._exit(0)
        replies.write(LENGTH.pack(len(reply)) + reply)
        replies.flush()


serve()
