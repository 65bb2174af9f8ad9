"""Every tuned number. Costs and margins are in nats."""

import math
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Beam:
    """How widely to search. Wider finds more, and each hypothesis that is extended costs a row of an LSTM step."""

    width: int = 32  # hypotheses kept at each key
    options: int = 40  # scored exactly at each key, of all that are scored roughly
    margin: float = 9.5  # how far behind the best one a hypothesis may be
    recombination_margin: float = 4.0  # the same behind a better one with the same ending, whose future it shares
    arc_margin: float = 5.0  # the same for a rival syllable, judged by its frequency before any step
    finish_margin: float = 5.0  # rivals this close to the best are asked whether the text could stop here
    lookahead_width: int = 64  # look-ahead tokens kept at each key; they are cheap, so it can be far wider
    word_hypothesis_margin: float = 3.5  # a word that looks this close to the best gets its LSTM steps


@dataclass(frozen=True)
class Calibration:
    """Of confidence; fitted by maximum likelihood to whether the characters of first candidates were right."""

    temperature: float = 1.4  # scores are divided by it, since the model is surer than it should be
    # The log-odds that the beam holds the right character at all, and how they move with the scores around it.
    log_odds: float = 8.2
    own_weight: float = 0.33
    next_weight: float = 0.27
    previous_weight: float = 0.13
    initial_penalty: float = 1.6  # if it was typed as a bare initial
    abbreviation_penalty: float = 1.0  # if any was


@dataclass(frozen=True)
class Floor:
    """How far a list is trusted. Higher finds more of its entries, and displaces more everyday text."""

    # Added to an entry's log-probability in its list: for one syllable, two and so on; the last serves for the rest.
    # A longer entry is seldom spelt by chance.
    offsets: tuple[float, ...]
    alone: float = 0.0  # added too when the entry is all that was typed
    model_weight: float = 0.0  # the share of the model's doubt that still counts; it tells homophones apart
    highest: float = 0.0  # that a list may say; the model knows a commoner entry well, and where it fits
    shortest_inside: int = 1  # syllables in an entry that follows other keys

    def offset(self, syllables: int) -> float:
        return self.offsets[min(syllables, len(self.offsets)) - 1]


@dataclass(frozen=True)
class Tuning:
    full_beam: Beam = Beam()
    # An initial leaves far more open than a syllable, so the width binds before the margin. This serves once the
    # typist may be using them.
    initials_beam: Beam = Beam(margin=8, arc_margin=8, finish_margin=6, lookahead_width=256, word_hypothesis_margin=6)
    # When the last keys of someone who spells in full are no syllable, the next key will most likely replace them.
    mid_syllable_beam: Beam = Beam(width=16, options=16, margin=6, word_hypothesis_margin=2.5)
    undecided_keys: int = 2  # too few to tell whether the typist spells in full
    recombination_length: int = 4  # characters that make an ending the same
    arc_options: int = 512  # at most; the rarest characters are left to the later pages
    arc_pair_margin: float = 6.0  # how far behind two syllables with swapped letters may look, and be tried
    boundary_margin: float = 4.0  # in finished good pinyin, how far behind a looser split may look, and be searched
    lookahead_margin: float = 14.0  # a rare first character costs about this much more than a common one
    word_hypotheses: int = 6  # at most, for each key
    context_tokens: int = 64  # fed after a click; more is more accurate, and delays the next key
    n_best_margin: float = 3.5  # added to the beam's when more texts are asked for than it holds
    n_best_budget: int = 12_000  # keys × width, beyond which a widened beam narrows again
    kept_steps: int = 300  # LSTM results that stay in memory, at 45 kB each; older ones are computed again if needed
    resettling_syllables: int = 5  # searched again beyond an edit in a long composition; more is slower, and surer

    # Word counts know terms that the LSTM has hardly seen, but nothing of context.
    word_weight: float = 0.13  # higher helps terms, and hurts wherever context should decide
    character_bonus: float = 6.0  # about what they charge an average character, lest short texts win
    lone_character_cost: float = 4.5  # for a character that is in no word, before that weight

    # Names, terms and verse from the lexicon's lists.
    term_floor: Floor = Floor((0, -5.5, 0.5, 2.5, 4, 5), alone=2.5, model_weight=0.15, highest=-15, shortest_inside=3)
    name_floor: Floor = Floor((0, -9, -6), alone=2.5, model_weight=0.3)
    lettered_floor: Floor = Floor((0,), alone=2.0, model_weight=0.1)
    taiwan_floor: Floor = Floor((0,))
    entries_per_spelling: int = 3  # of one list
    proposed_words: int = 8  # that the beam has lost get their LSTM steps at one key, at most
    word_parents: int = 6  # hypotheses after which such a word is tried,
    word_parent_margin: float = 4.0  # if they are this close to the best
    entry_margin: float = 3.5  # for each syllable but one; an entry further behind the best follows the characters
    phrase_length: int = 4  # characters in the shortest entry that has its floor when it is abbreviated
    word_letter_cost: float = 6.0  # for the letters in a word such as U盘, of which the model knows only the kind

    # Text repeats itself more than an LSTM expects. These shares of probability go to what it has held.
    cache_length: int = 1000  # characters before the cursor
    cache_prior_length: int = 20  # characters added to that length, since a short context is weak evidence
    character_cache_share: float = 0.07  # higher helps names, and drags in their homophones
    ngram_cache_shares: tuple[float, ...] = (0.3, 0.5)  # for what has followed the last character, and the last two

    # Spelling. Lower forgives more, and second-guesses good pinyin more.
    first_initial_cost: float = 3.5
    initial_cost: float = 0.4  # once the typist has been seen to abbreviate
    unfinished_cost: float = 2.0  # a last syllable that is not one yet: zho
    completion_cost: float = 6.0  # a last syllable taken for the start of a longer one: li for liao
    slip_cost: float = 6.5  # two letters swapped, or one dropped or doubled
    neighbour_cost: float = 7.5  # a key beside the right one
    fuzzy_cost: float = 6.4  # a pair that the user has not switched on
    chosen_fuzzy_cost: float = 1.0  # enough for the exact sound to win a tie
    latin_log_prob: float = math.log(0.01)  # about one token in a hundred is a Latin word
    latin_cost: float = 2.0  # on top of the word's own rarity
    english_bonus: float = 3.5  # off that for an ordinary word: people type more English than the corpus holds
    space_cost: float = 5.0  # between two Latin words, since it was not typed
    erhua_cost: float = 2.0  # a bare r for 儿
    interjection_cost: float = 4.5  # ng for 嗯, which is more often the initials of 那个
    acronym_cost: float = 3.0  # a run of capitals and digits
    letter_cost: float = 2.5  # each letter of a capitalised word that is in no list; lower swallows pinyin after it
    name_syllable_cost: float = 4.0  # each syllable of a capitalised name in pinyin; likewise
    lone_letter_cost: float = 7.0  # a small letter before a capital, as in eBay
    raw_cost: float = 20.0  # a letter that nothing explains
    inexact_penalty: float = 8.0  # shared among the syllables, when good pinyin is read loosely: short input is meant

    # The end of the input: log(P(punctuation or the like comes next) + this × P(a word ends)).
    word_end_weight: float = 0.8  # after one syllable
    word_end_decay: float = 0.6  # a factor for each further one: long input is mostly typed to the end of a clause
    least_word_end_weight: float = 0.02
    finishers: int = 8  # texts asked about the end for a page, at most; each is a row of a step

    # The text after the cursor.
    following_length: int = 16  # characters, of which
    following_tokens: int = 4  # so many tokens are scored; each costs a row of a step for every rival
    following_margin: float = 8.0  # rivals this close to the best are scored with it
    adjoining_share: float = 0.8  # the chance that the keys run right up to it; higher misleads when they do not
    adjoining_end_weight: float = 0.3  # of the usual ending, even then; it guards against half a word
    mark_log_prob: float = -3.0  # of a punctuation mark, knowing nothing of what precedes it

    calibration: Calibration = Calibration()

    # Work between keys. More makes more keys instant, and uses more of the processor.
    idle_tokens: int = 6  # of the context in one slice
    idle_margin: float = 5.0  # hypotheses this close to the best are stepped in advance
    idle_keys: int = 3  # next keys searched in advance, at most
    idle_key_share: float = 0.08  # and only those this likely
    idle_candidates: int = 10  # of each one's page

    # The user's own words, as shares of probability beside the model's.
    used_share: float = 0.03  # for words that the user has typed, by how often
    used_prior: int = 300  # words' worth of doubt about a short history
    used_horizon: int = 20_000  # a longer history no longer dilutes a word that was typed once
    correction_uses: int = 10  # what a correction counts for; an acceptance counts 1
    settled_uses: int = 3  # a word with this many is not outweighed by one correction
    grammatical_frequency: float = -8.0  # a character that stands alone more often (in log) is no part of a name
    imported_log_prob: float = -14.0  # for a word from another dictionary, before its count there

    # The page.
    rival_margin: float = 3.5  # a second sentence is shown only when it is this close
    rivals: int = 3  # at most; 他, 她 and 它 are often all close
    common_latin: float = -9.0  # good pinyin is offered as a Latin word only from this log-probability up
    latin_place: int = 4  # the latest place for a Latin word that is all of the keys
    guess_margin: float = 4.0  # likewise the one completion or correction of good pinyin
    word_margin: float = 11.0  # a word further behind the best for its keys comes after the characters
    guessed_words: int = 14  # of one length before the characters; initials would otherwise bury them
    first_characters: int = 14  # after these come the unlikely words that the keys spell in full
    # Characters of a rival first syllable come among those of the likeliest: the first after `stride × delay` of them.
    rival_character_delay: int = 3
    rival_character_stride: int = 2
    rival_character_stride_alone: int = 6  # when one syllable is all of the keys, it is nearly always meant
    prefix_width: int = 512  # beginnings of words followed for one split of the first keys
    prediction_threshold: float = 0.3  # the probability from which a next word is worth showing

    def beam(self, *, abbreviating: bool, key_count: int, exact: bool = True) -> Beam:
        beam = self.full_beam if exact else self.mid_syllable_beam
        if abbreviating or key_count <= self.undecided_keys:
            beam = self.initials_beam
        width = max(self.n_best_budget // max(key_count, 1), Tuning.initials_beam.width)
        return beam if beam.width <= width else replace(beam, width=width, options=2 * width)

    def searching(self, beam: Beam) -> "Tuning":
        """With this one beam, however the keys are spelt."""
        return replace(self, full_beam=beam, initials_beam=beam, mid_syllable_beam=beam)

    def for_n_best(self, count: int) -> "Tuning":
        """With a beam wide enough to end with so many texts."""
        if count <= self.full_beam.width:
            return self
        margin = self.full_beam.margin + self.n_best_margin
        beam = replace(self.initials_beam, width=count, options=2 * count, margin=margin, recombination_margin=math.inf)
        return replace(self.searching(beam), kept_steps=max(self.kept_steps, 10 * count))


@dataclass(frozen=True)
class Ranking:
    """Of whole texts, by `imelm.rank`."""

    length_bonus: float = 5.4  # for each token; higher mends dropped characters and cut ends, and lets in extra ones
    context_tokens: int = 512  # the model was trained on 96 at a time


@dataclass(frozen=True)
class Mending:
    """Of Tab and pins. The counts find the right word more often as they grow, and make the key slower."""

    doubtful: float = 0.8  # a character with less confidence is marked; higher flags more misses, and more right ones
    syllables_after: int = 3  # beyond the focus: searched with it, and read to rank its candidates
    characters_after: int = 1  # beyond those: only read
    rescored: int = 40  # words and characters that are ranked by both sides
    rivals: int = 3  # other sentences' openings, which may be no words; more crowd the words off the page
    first_character_place: int = 4  # on the page, of the character that splits the focused word
    syllables_converted: int = 6  # again, on each side of a pin or an edit
    change_margin: float = 1.0  # by which another text must win there; lower spoils more of what was right


@dataclass(frozen=True)
class Letters:
    """When keys are taken for English or an address. Lower takes more of them so, and more initials with them."""

    known_word: float = -12.0  # the log-probability from which keys count as a Latin word
    shortest_english: int = 5  # letters in a word that is completed, or that takes a digit as text
    shortest_attribute: int = 4  # letters after the dot, as in self.name
    shortest_sentence: int = 5  # syllables that are no part of an address; people's names are shorter
