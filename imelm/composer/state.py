"""What the modes share."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from imelm.composer import punctuation
from imelm.composer.addresses import Run, is_attribute, is_dotted_name
from imelm.composer.composition import Composition
from imelm.composer.conversion import Conversion, Sides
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
        self.run = Run()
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
        self.run.written += len(text)

    def end_composition(self, text: str = "") -> None:
        if self.run.follows_latin_word and not self.run.written and text[:1].isascii() and text[:1].isalpha():
            self.text.write(" ")
            self.run.follows_latin_word = False
        self.composition, self.mode = Composition(), None
        self.write(text)

    def start_run(self) -> None:
        """After a choice the keys alone no longer tell what was typed; a space keeps such a run from matching."""
        self.run = Run(" " if self.composition.choices else self.composition.keys)

    @property
    def may_restore_run(self) -> bool:
        erasable = len(self.text.before) if self.can_erase else 0
        return self.run.written <= erasable and " " not in self.run.keys

    def run_is_name(self) -> bool:
        """Whether the run is a domain, an address, a file name or the like, and can be put back as it was typed."""
        keys, codes = self.run.keys, self.conversion.codes
        if "." not in keys or not self.may_restore_run:
            return False
        return is_dotted_name(keys, codes) or is_attribute(keys, codes, self.conversion.is_word)

    def restore_run(self) -> None:
        """Make the run's keys the composition, in place of what they have committed and taught."""
        run = self.run
        self.composition = Composition(replaced=self.text.erase(run.written) or self.composition.replaced)
        self.composition.retype(run.keys[run.kept :])
        self.learner.take_back(run.learned)
        run.written, run.learned = 0, []

    def widened(self, text: str) -> str:
        return punctuation.full_width(text) if self.settings.full_width else text

    def mark_of(self, key: Key) -> str:
        """What a key that spells nothing writes."""
        if self.settings.chinese_punctuation and key.name != "Decimal":
            return self.settings.punctuation.get(key.name) or punctuation.chinese_mark(key.character, self.text.before)
        return key.character
