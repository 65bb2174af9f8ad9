"""What the modes share."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from imelm.composer import punctuation
from imelm.composer.composition import Composition
from imelm.composer.conversion import Conversion
from imelm.composer.keymap import Key, Keymap
from imelm.composer.surroundings import Surroundings
from imelm.lm.model import ModelPath
from imelm.translation import NO_NOTICE
from imelm.user.learner import Learner
from imelm.user.settings import Settings
from imelm.user.store import UserStore

if TYPE_CHECKING:
    from imelm.composer.modes.mode import Mode


class State:
    def __init__(self, model: ModelPath, store: UserStore | None, settings: Settings) -> None:
        self.learner = Learner(store)
        self.conversion = Conversion(model, self.learner, settings)
        self.settings, self.keymap = settings, Keymap(settings)
        self.text = Surroundings()
        self.composition = Composition()
        self.mode: Mode | None = None  # None until it has been worked out anew from the composition
        self.english = self.caps_lock = self.private = self.can_erase = False
        # For the next view.
        self.notice = NO_NOTICE
        self.changed_settings: dict[str, Any] = {}

    @property
    def converts(self) -> bool:
        return not (self.english or self.caps_lock)

    @property
    def may_learn(self) -> bool:
        return self.settings.learning and not self.private

    def apply(self, settings: Settings) -> None:
        self.settings, self.keymap = settings, Keymap(settings)
        self.conversion.apply(settings)

    def change_settings(self, **changes: Any) -> None:
        self.apply(replace(self.settings, **changes))
        self.changed_settings |= changes

    def end_composition(self, text: str = "") -> None:
        self.composition, self.mode = Composition(), None
        self.text.write(text)

    def widened(self, text: str) -> str:
        return punctuation.full_width(text) if self.settings.full_width else text

    def mark_of(self, key: Key) -> str:
        """What a key that spells nothing writes."""
        if self.settings.chinese_punctuation and key.name != "Decimal":
            return self.settings.punctuation.get(key.name) or punctuation.chinese_mark(key.character, self.text.before)
        return key.character
