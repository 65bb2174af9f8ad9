"""What the modes share."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from imelm.composer import punctuation
from imelm.composer.addresses import is_attribute, is_dotted_name
from imelm.composer.composition import Composition
from imelm.composer.conversion import Conversion, Sides
from imelm.composer.keymap import Key, Keymap
from imelm.composer.recent_keys import RecentKeys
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
        self.recent = RecentKeys()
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
        old, composition = self.settings, self.composition
        self.settings, self.keymap = settings, Keymap(settings)
        self.conversion.apply(settings)
        if settings.spelling != old.spelling:
            composition.sentence = None
        if settings.script != old.script:
            shown = partial(self.conversion.shown, before="")
            composition.choices = [
                replace(c, shown=shown(c.candidate)) if c.learnable else c for c in composition.choices
            ]
            if composition.sentence:
                composition.sentence.show_as(shown)

    def change_settings(self, **changes: Any) -> None:
        self.apply(replace(self.settings, **changes))
        self.changed_settings |= changes

    @property
    def sides(self) -> Sides:
        return self.text.before + self.composition.chosen, self.text.after

    def write(self, text: str) -> None:
        self.text.write(text)
        self.recent.written += text

    def end_composition(self, text: str = "") -> None:
        self.composition, self.mode = Composition(), None
        self.text.write(self.recent.take_space(text))
        self.write(text)

    def reset_recent_keys(self) -> None:
        self.recent = RecentKeys(self.composition.keys, complete=not self.composition.choices)

    @property
    def may_restore_keys(self) -> bool:
        """Only what the Composer has just written is ever erased."""
        written = self.recent.written
        return self.recent.complete and (not written or (self.can_erase and self.text.before.endswith(written)))

    def recent_keys_are_name(self) -> bool:
        """Whether they are a domain, an address, a file name or the like, and can be put back as they were typed."""
        keys, spelling = self.recent.keys, self.conversion.spelling
        if "." not in keys or not self.may_restore_keys:
            return False
        return is_dotted_name(keys, spelling) or is_attribute(keys, spelling, self.conversion.is_latin_word)

    def restore_keys(self) -> None:
        """Make the recent keys the composition, in place of what they have committed and taught."""
        recent = self.recent
        self.text.erase(len(recent.written))
        self.learner.take_back(recent.learned)
        self.composition = Composition(replaced=recent.written or self.composition.replaced)
        self.composition.retype(recent.keys[recent.kept :])
        recent.written, recent.learned = "", []

    def widened(self, text: str) -> str:
        return punctuation.full_width(text) if self.settings.full_width else text

    def mark_of(self, key: Key) -> str:
        """What a key that spells nothing writes."""
        if self.settings.chinese_punctuation and key.name != "Decimal":
            return self.settings.punctuation.get(key.name) or punctuation.chinese_mark(key.character, self.text.before)
        return key.character
