"""Token sequences that share their LSTM steps. A step is taken only when its result is needed, and once."""

from collections import OrderedDict, deque
from collections.abc import Iterable, Sequence

import numpy as np

from imelm.lm.model import Floats, Model
from imelm.lm.tokens import LATIN, START, Tokens, collapses

_REMEMBERED_CONTEXTS = 64  # so that deleting text or undoing a choice costs one step at most
_LONG_RUN = 6  # unread tokens in a row; so many are read in one call, without their predictions
_BATCH = 64  # sequences in one call; each of their tokens needs a row of predictions
_KEPT_PREFIXES = 50_000  # a search that has made so many starts afresh, and at worst repeats a few steps
_UNSTEPPED: Floats = np.empty(0, np.float32)


class Prefix:
    """A sequence of tokens; once stepped, also what the model makes of it."""

    __slots__ = ("log_probs", "parent", "state", "token", "word_end")

    def __init__(self, parent: "Prefix | None", token: int) -> None:
        self.parent, self.token = parent, token
        self.word_end = 0.0
        self.state = self.log_probs = _UNSTEPPED

    @property
    def stepped(self) -> bool:
        return self.log_probs is not _UNSTEPPED

    def unread(self) -> "list[Prefix]":
        """This prefix, after those of its ancestors that have no state."""
        run = [self]
        while (parent := run[-1].parent) is not None and parent.state is _UNSTEPPED:
            run.append(parent)
        return run[::-1]

    def detach(self) -> None:
        """Let go of its history and of the rest of its batch, so that keeping it keeps nothing else."""
        self.parent, self.state = None, self.state.copy()
        self.log_probs = self.log_probs.copy() if self.stepped else _UNSTEPPED

    def forget(self) -> None:
        """Free the step's arrays; they are computed again if they are needed."""
        if self.parent is not None:
            self.state = self.log_probs = _UNSTEPPED


class PrefixTree:
    """The context at the root, and below it whatever the search has tried."""

    def __init__(self, model: Model, context_tokens: int) -> None:
        self.model, self._window = model, context_tokens
        self._children: dict[tuple[Prefix, int], Prefix] = {}
        self._computed: deque[Prefix] = deque()  # those that hold arrays, oldest first
        self._contexts: OrderedDict[bytes, Prefix] = OrderedDict()
        self._new_contexts: dict[bytes, Prefix] = {}
        self.root = Prefix(None, START)

    def child(self, parent: Prefix, token: int) -> Prefix:
        if token == parent.token and collapses(token):
            return parent
        child = self._children.get((parent, token))
        if child is None:
            child = self._children[parent, token] = Prefix(parent, token)
        return child

    def trim(self, steps: int) -> None:
        """Keep the results of only the latest steps, so that memory stays flat however long the input is."""
        while len(self._computed) > steps:
            self._computed.popleft().forget()
        if len(self._children) > _KEPT_PREFIXES:
            self._children.clear()

    def step(self, prefixes: Iterable[Prefix]) -> None:
        """Make sure that each has been stepped, in as few batches as their ancestry allows."""
        while prefixes := [prefix for prefix in prefixes if prefix.log_probs is _UNSTEPPED]:
            batch = {}
            for prefix in prefixes:
                if len(run := prefix.unread()) > _LONG_RUN:
                    self._feed(run)
                else:
                    batch[run[0]] = self._state_before(run[0])
            if batch:
                log_probs, word_end, states = self.model.step([p.token for p in batch], list(batch.values()))
                for row, prefix in enumerate(batch):
                    prefix.state = states[row]
                    _set_prediction(prefix, log_probs[row], word_end.item(row))
                self._computed += batch

    def continuation_log_probs(self, prefixes: Sequence[Prefix], sequences: Sequence[Tokens]) -> Floats:
        """[prefix, position]: the log-probability of each token of a sequence after its prefix; 0 past its end."""
        self.step(prefixes)
        lengths = np.array([len(sequence) for sequence in sequences])
        tokens = np.zeros((len(prefixes), max(lengths.max(), 1)), np.intp)
        terms = np.zeros(tokens.shape, np.float32)
        for row, (prefix, sequence) in enumerate(zip(prefixes, sequences, strict=True)):
            tokens[row, : len(sequence)] = sequence
            terms[row, 0] = prefix.log_probs[tokens[row, 0]]
        for first in range(0, len(prefixes) if tokens.shape[1] > 1 else 0, _BATCH):
            rows = slice(first, first + _BATCH)
            log_probs = self.model.run(tokens[rows, :-1].T, [prefix.state for prefix in prefixes[rows]]).log_probs
            terms[rows, 1:] = np.take_along_axis(log_probs, tokens[rows, 1:].T[:, :, None], axis=2)[:, :, 0].T
        terms[np.arange(tokens.shape[1]) >= lengths[:, None]] = 0
        return terms

    def set_context(self, text: str) -> None:
        """Move the root to the end of `text`, and read it."""
        self.move_root(text)
        self.finish_context()

    def move_root(self, text: str) -> None:
        """Put the root at the end of `text`, after as much of it as the model has read before. It takes no step."""
        tokens = np.insert(self.model.vocabulary.encode(text), 0, START)

        def ending(length: int) -> bytes:
            return tokens[max(0, length - self._window) : length].tobytes()

        oldest, whole = max(1, len(tokens) - self._window), self._contexts.get(ending(len(tokens)))
        longest = len(tokens) if whole and whole.stepped else len(tokens) - 1
        known = next((length for length in range(longest, oldest - 1, -1) if ending(length) in self._contexts), 0)
        self.root = self._contexts[ending(known)] if known else Prefix(None, START)
        self._new_contexts = {}
        for length in range(known or oldest, len(tokens) + 1):
            if length > (known or oldest):
                self.root = self.child(self.root, tokens.item(length - 1))
            # Early in a fresh reading the model has seen too little to stand for the text that far.
            if known or oldest == 1 or length - oldest >= self._window // 2:
                self._new_contexts[ending(length)] = self.root
        self._children.clear()
        self._computed.clear()  # they last only as long as something else needs them

    def read_context(self, tokens: int) -> None:
        """Read so many more tokens of the context. Reading ahead changes no result."""
        if not self.root.stepped:
            self._feed(self.root.unread()[:tokens])

    def finish_context(self) -> None:
        """Read the rest of the context, and remember it so that a text which goes on from it is cheap."""
        if self._new_contexts:
            self.read_context(self._window + 1)
            for ending, prefix in self._new_contexts.items():
                if prefix.state is _UNSTEPPED:  # the search had it, and it was trimmed
                    self._feed(prefix.unread())
                prefix.detach()
                self._contexts[ending] = prefix
                self._contexts.move_to_end(ending)
            while len(self._contexts) > _REMEMBERED_CONTEXTS:
                self._contexts.popitem(last=False)
            self._new_contexts = {}

    def _feed(self, run: list[Prefix]) -> None:
        log_probs, word_end, states = self.model.feed([prefix.token for prefix in run], self._state_before(run[0]))
        for prefix, state in zip(run, states, strict=True):
            prefix.state = state
        _set_prediction(run[-1], log_probs[0], word_end.item())
        self._computed += run

    def _state_before(self, prefix: Prefix) -> Floats:
        return self.model.zero_state if prefix.parent is None else prefix.parent.state


def _set_prediction(prefix: Prefix, log_probs: Floats, word_end: float) -> None:
    prefix.log_probs, prefix.word_end = log_probs, word_end
    if prefix.token == LATIN:  # a run counts once, so going on with it is certain
        log_probs[LATIN] = 0
