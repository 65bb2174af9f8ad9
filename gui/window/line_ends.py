"""Keeps a file's line ends, of whatever mixture, through an editor that knows only one kind."""

import os
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator

_END = re.compile("(\r\n|[\n\r\u2029\ufdd0\ufdd1])")  # Qt starts a new block at each of these


class LineEnds:
    def __init__(self, text: str) -> None:
        parts = _END.split(text)
        self._lines, self._ends = parts[::2], parts[1::2]
        counts = Counter(end for end in self._ends if end in "\r\n")
        self._usual = max(counts, key=counts.__getitem__, default=os.linesep)

    def restore(self, text: str) -> str:
        """The editor's text, with line feeds, given the ends that it had. New lines get the usual one."""
        if set(self._ends) <= {self._usual}:
            return text.replace("\n", self._usual)
        lines = text.split("\n")
        return "".join(line + end for line, end in zip(lines[:-1], self._ends_for(lines), strict=False)) + lines[-1]

    def _ends_for(self, lines: list[str]) -> Iterator[str]:
        """Walks both versions in step, in linear time; a general diff can take minutes on a large file."""
        old, kept, at = self._lines, set(lines), 0
        places = defaultdict(list)
        for index, line in enumerate(old):
            places[line].append(index)
        for line in lines:
            if found := places.get(line):
                index = found[min(bisect_left(found, at), len(found) - 1)]
            elif at < len(old) and old[at] not in kept:
                index = at  # an edited line
            else:
                yield self._usual
                continue
            # A blank line that was added looks like any later one, and must not skip what lies between.
            added = not line and at < len(old) and index != at and old[at] in kept
            at = at if added else index + 1
            yield self._usual if added or index == len(self._ends) else self._ends[index]
