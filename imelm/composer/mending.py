"""Finds other words for one place in a sentence, and converts the rest again around a word that is pinned."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice, repeat

from imelm.candidate import Candidate
from imelm.composer.conversion import Conversion, Sides
from imelm.composer.menu import Entry
from imelm.composer.sentence import Sentence, Syllable, candidate_of, keys_of, shown_of, syllables_of, text_of
from imelm.pinyin.keys import shared_length
from imelm.tuning import Mending


class Mender:
    """Only the syllables near a change are searched again, so its cost does not grow with the sentence."""

    def __init__(self, conversion: Conversion, sides: Sides, sentence: Sentence, tuning: Mending = Mending()) -> None:
        self._conversion, self._sentence, self._tuning = conversion, sentence, tuning
        self._before, self._after = conversion.simplified(sides)
        self._at_focus, self._around = conversion.mending_converters()

    def alternatives(self, focus: slice) -> Iterator[Entry]:
        """Words and characters from the start of the focus, under every split, best first by the whole sentence."""
        syllables, converter, tuning = self._sentence.syllables, self._at_focus, self._tuning
        stop = self._reach(focus.stop, tuning.syllables_after, 1)
        stretch, (before, after) = syllables[focus.start : stop], self._sides(focus.start, stop)
        length = focus.stop - focus.start
        converter.set_context(before, after)
        converter.set_keys(keys_of(stretch))
        words = (candidate for candidate in converter.page() if len(candidate.words) <= 1)
        rivals = filter(None, [_changed_opening(rival, stretch, length) for rival in converter.sentences()])
        found = (candidate_of(stretch[:length]), *islice(rivals, tuning.rivals), *islice(words, tuning.rescored))
        candidates = list({(candidate.text, candidate.ends[-1]): candidate for candidate in found}.values())
        rests = self._rests(candidates, stretch, before, after)
        followers = [rests[candidate.ends[-1]] + after[: tuning.characters_after] for candidate in candidates]
        scores = converter.continuation_scores(candidates, followers)
        ranked = _one_for_each_sentence(candidates, followers, scores)
        # Where only the word's first character is right, taking it leads on to the next.
        ranked.insert(tuning.first_character_place, candidate_of(stretch[:1]))
        for candidate in chain(found[:1], ranked, words):  # the present word leads, so that Space changes nothing
            yield from self._conversion.entries(candidate, before)

    def _rests(self, found: list[Candidate], stretch: list[Syllable], before: str, after: str) -> dict[int, str]:
        """By the keys that a candidate uses, the text for the others. Under a new split they must be converted."""
        ends = accumulate(len(syllable.keys) for syllable in stretch)
        rests = {end: text_of(stretch[place:]) for place, end in enumerate(ends, 1)}
        for candidate in found:
            if (end := candidate.ends[-1]) not in rests:
                rests[end] = text_of(self._convert(keys_of(stretch)[end:], before + candidate.text, after))
        return rests

    def pin(self, focus: slice, entry: Entry) -> None:
        """Put the entry at the start of the focus."""
        sentence, syllables, start = self._sentence, self._sentence.syllables, focus.start
        sentence.note_passed_words()
        used, shown = entry.candidate.ends[-1], shown_of(syllables)
        new = syllables_of(entry.candidate, keys_of(syllables[start:]), entry.shown.text)
        old = syllables[start : start + _syllables_holding(syllables[start:], used)]
        olds = chain((syllable.pinned_over or syllable.text for syllable in old), repeat("?"))
        stop, splits_word = start + len(new), start + len(old) < focus.stop
        syllables[start : start + len(old)] = [
            syllable._replace(confidence=1.0, pinned_over=over) for syllable, over in zip(new, olds, strict=False)
        ]
        syllables[stop : stop + 1] = [following._replace(starts_word=True) for following in syllables[stop : stop + 1]]
        self._convert_again(stop, self._reach(stop, self._tuning.syllables_converted, 1), keys_of(old)[used:])
        self._convert_again(self._reach(start, self._tuning.syllables_converted, -1), start)
        sentence.focus = None
        if splits_word and shown_of(syllables) == shown:  # the typist is after the rest of the word
            sentence.focus_at(len(keys_of(syllables[:stop])))

    def follow_edit(self, keys: str) -> None:
        """Bring the sentence up to date with keys that were edited. A pin holds unless its own keys changed."""
        syllables = self._sentence.syllables
        if (old := keys_of(syllables)) == keys:
            return
        same_start = shared_length(old, keys)
        same_end = shared_length(old[same_start:][::-1], keys[same_start:][::-1])
        start = _syllables_holding(syllables, same_start + 1) - 1
        stop = max(_syllables_holding(syllables, len(old) - same_end), start)
        start -= keys[len(keys_of(syllables[:start])) :].startswith("'")  # it belongs to the syllable before
        start = self._reach(start, self._tuning.syllables_converted, -1)
        stop = self._reach(stop, self._tuning.syllables_converted, 1)
        edited = keys[len(keys_of(syllables[:start])) : len(keys) - len(keys_of(syllables[stop:]))]
        del syllables[start:stop]
        self._convert_again(start, start, edited)

    def _reach(self, place: int, count: int, direction: int) -> int:
        """About `count` syllables on from a place, to the edge of a word, but never past a pin."""
        syllables, limit = self._sentence.syllables, place + direction * count
        while 0 <= (next_one := place if direction > 0 else place - 1) < len(syllables):
            far_enough = (place - limit) * direction >= 0 and (place == len(syllables) or syllables[place].starts_word)
            if far_enough or syllables[next_one].pinned_over is not None:
                break
            place += direction
        return place

    def _sides(self, start: int, stop: int) -> Sides:
        syllables = self._sentence.syllables
        return self._before + text_of(syllables[:start]), text_of(syllables[stop:]) + self._after

    def _convert_again(self, start: int, stop: int, first_keys: str = "") -> None:
        """The typist has read what stands there, so it stays unless another text is now clearly better."""
        syllables, converter = self._sentence.syllables, self._around
        old, (before, after) = syllables[start:stop], self._sides(start, stop)
        new = self._convert(first_keys + keys_of(old), before, after)
        if old and not first_keys and text_of(new) != text_of(old):
            following = [after[: self._tuning.syllables_after]] * 2
            new_score, old_score = converter.continuation_scores([candidate_of(new), candidate_of(old)], following)
            if new_score > old_score + self._tuning.change_margin:
                syllables[start:stop] = new
        elif first_keys:
            syllables[start:stop] = new

    def _convert(self, keys: str, before: str, after: str) -> list[Syllable]:
        if not keys:
            return []
        converter = self._around
        converter.set_context(before, after)
        converter.set_final_keys(keys)
        shown, best, _ = next(self._conversion.entries(converter.sentences()[0], before))
        return syllables_of(best, keys, shown.text)


def _syllables_holding(syllables: Sequence[Syllable], key_count: int) -> int:
    """How many of the first syllables it takes to hold so many keys; one more than there are, if they do not."""
    ends = accumulate((len(syllable.keys) for syllable in syllables), initial=0)
    return next((count for count, end in enumerate(ends) if end >= key_count), len(syllables) + 1)


def _changed_opening(rival: Candidate, stretch: list[Syllable], focus_length: int) -> Candidate | None:
    """A rival's words up to where it rejoins the present text, if it differs from that inside the focus."""
    own = syllables_of(rival, keys_of(stretch))
    if text_of(own[:focus_length]) == text_of(stretch[:focus_length]):
        return None
    present = set(zip(accumulate(len(s.keys) for s in stretch), (s.text for s in stretch), strict=True))
    has_changed = False
    for place, (end, syllable) in enumerate(zip(rival.ends, own, strict=False)):
        if has_changed and syllable.starts_word and (end, syllable.text) in present:
            return replace(candidate_of(own[:place]), corrected=rival.corrected)
        has_changed |= (end, syllable.text) not in present
    return rival


def _one_for_each_sentence(candidates: list[Candidate], followers: list[str], scores: list[float]) -> list[Candidate]:
    """Best first. Of those that lead to the same sentence the longest word stays, and the others go to the back."""
    by_sentence: dict[str, list[Candidate]] = {}
    for _, index in sorted((-score, index) for index, score in enumerate(scores)):
        by_sentence.setdefault(candidates[index].text + followers[index], []).append(candidates[index])
    groups = [sorted(group, key=lambda c: (len(c.words) > 1, -len(c.text))) for group in by_sentence.values()]
    return [group[0] for group in groups] + [other for group in groups for other in group[1:]]
