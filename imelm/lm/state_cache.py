"""Token sequences that share their LSTM steps. A step is taken only when its result is needed, and once."""

from collections import OrderedDict
from collections.abc import Iterable

import numpy as np

from imelm.lm.model import Floats, Model
from imelm.lm.tokens import LATIN, START, collapses

_REMEMBERED_CONTEXTS = 64  # so that deleting text or undoing a choice costs no step
_UNSTEPPED: Floats = np.empty(0, np.float32)


class Prefix:
    """A sequence of tokens; once stepped, also what the model makes of it."""

    __slots__ = ("log_probs", "parent", "state", "token", "word_end")

    def __init__(self, parent: "Prefix | None", token: int) -> None:
        self.parent, self.token = parent, token
        self.word_end = 0.0
        self.state = self.log_probs = _UNSTEPPED

    def detach(self) -> None:
        """Let go of its history and of the rest of its batch, so that keeping it keeps nothing else."""
        if self.parent is not None:
            self.parent, self.state, self.log_probs = None, self.state.copy(), self.log_probs.copy()

    def forget(self) -> None:
        """Free the step's arrays; they are computed again if they are needed."""
        if self.parent is not None and self.token != LATIN:  # a run of letters may be going on still
            self.state = self.log_probs = _UNSTEPPED


class PrefixTree:
    """The context at the root, and below it whatever the search has tried."""

    def __init__(self, model: Model, context_tokens: int) -> None:
        self.model, self._window = model, context_tokens
        self._children: dict[tuple[Prefix, int], Prefix] = {}
        self._contexts: OrderedDict[tuple[int, ...], Prefix] = OrderedDict()
        self.root = Prefix(None, START)

    def child(self, parent: Prefix, token: int) -> Prefix:
        if token == parent.token and collapses(token):
            return parent
        child = self._children.get((parent, token))
        if child is None:
            child = self._children[parent, token] = Prefix(parent, token)
        return child

    def __len__(self) -> int:
        return len(self._children)

    def shrink(self, size: int) -> None:
        """Drop the prefixes that were made since the tree had this size."""
        while len(self._children) > size:
            self._children.popitem()

    def step(self, prefixes: Iterable[Prefix]) -> None:
        """Make sure that each has been stepped, in as few batches as their ancestry allows."""
        while prefixes := [prefix for prefix in prefixes if prefix.state is _UNSTEPPED]:
            batch = {}
            for prefix in prefixes:
                while (parent := prefix.parent) is not None and parent.state is _UNSTEPPED:
                    prefix = parent
                batch[prefix] = self.model.zero_state if parent is None else parent.state
            log_probs, word_end, states = self.model.step([p.token for p in batch], list(batch.values()))
            for row, prefix in enumerate(batch):
                prefix.log_probs, prefix.word_end, prefix.state = (log_probs[row], word_end.item(row), states[row])
                if prefix.token == LATIN:  # a run counts once, so going on with it is certain
                    prefix.log_probs[LATIN] = 0

    def set_context(self, text: str) -> None:
        """Move the root to the end of `text`, feeding only the tokens that the model has not had."""
        tokens = (START, *self.model.vocabulary.encode(text).tolist())

        def ending(length: int) -> tuple[int, ...]:
            return tokens[max(0, length - self._window) : length]

        oldest = max(1, len(tokens) - self._window)
        fed = next((n for n in range(len(tokens), oldest - 1, -1) if ending(n) in self._contexts), 0)
        prefix = self._contexts[ending(fed)] if fed else Prefix(None, START)
        for length in range(fed or oldest, len(tokens) + 1):
            if length > (fed or oldest):
                prefix = self.child(prefix, tokens[length - 1])
            self.step([prefix])
            prefix.detach()
            # Early in a fresh feed the model has seen too little to stand for the text that far.
            if fed or oldest == 1 or length - oldest >= self._window // 2:
                self._contexts[ending(length)] = prefix
                self._contexts.move_to_end(ending(length))
        while len(self._contexts) > _REMEMBERED_CONTEXTS:
            self._contexts.popitem(last=False)
        self.root = prefix
        self._children.clear()
