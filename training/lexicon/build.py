"""From a corpus and the word lists to the lexicon's files."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from training.lexicon import cedict
from training.lexicon.arrays import build_arrays
from training.lexicon.cedict import Spoken
from training.lexicon.counts import Counts, count_corpus
from training.lexicon.dictionaries import EVERYDAY
from training.lexicon.evidence import Evidence
from training.lexicon.latin import LatinCounts, count_latin, latin_words
from training.lexicon.lettered import lettered_entries, mixed_words
from training.lexicon.lists import with_places
from training.lexicon.names import Names
from training.lexicon.new_words import new_words
from training.lexicon.occurrences import corpus_uses
from training.lexicon.readings import Readings
from training.lexicon.taiwan import taiwan_entries
from training.lexicon.terms import Speller, terms, weigh_terms
from training.lexicon.word_list import build_latin_list, build_word_list

# In uses in the corpus.
_LISTED = 0.3  # what a word counts for just by being in a dictionary
_JIEBA = 0.1  # what one of jieba's counts is worth: its text is old, but not the corpus
_EVERYDAY_COUNT = 5  # a word that the corpus has less often is never offered as filler


@dataclass
class Sources:
    """What is published."""

    folder: Path  # of word lists
    weights: Mapping[str, float]  # of the entries in the folder
    listed: Mapping[str, Counter[Spoken]]  # words with the readings that dictionaries give
    jieba: Mapping[str, int]


@dataclass
class Survey:
    """What the corpus says. Making it is most of a build."""

    counts: Counts
    new: Mapping[str, int]  # words that no dictionary has
    uses: Mapping[str, float]  # of the longer entries, whether or not the segmenter keeps them whole
    latin: LatinCounts
    mixed: Mapping[str, float]


def survey_corpus(paths: Sequence[Path], sources: Sources) -> Survey:
    counts, latin, known = count_corpus(paths, sources.listed), count_latin(paths), {*sources.listed, *sources.jieba}
    # Two characters often meet by chance, so only the segmenter's count is believed for those.
    uses = corpus_uses(paths, [text for text in {*known, *sources.weights} if len(text) > 2])
    return Survey(counts, new_words(paths, counts, known), uses, latin, mixed_words(paths, latin, counts.words))


def build_lexicon(sources: Sources, survey: Survey) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content."""
    folder, used = sources.folder, survey.counts.words
    used |= Counter({word: survey.counts.character_pairs[word] for word in EVERYDAY["whole"].split()})
    readings = Readings(with_places(folder, sources.listed), used)
    names = Names(folder, readings, sources.weights)
    spell = Speller(folder, readings, names)

    word_weights = _weigh_words(sources, survey, readings)
    words = {(w, spoken): weight * share for w, weight in word_weights.items() for spoken, share in spell(w).items()}
    in_use = {*survey.new, *used, *(word.text for word in cedict.headwords())}
    kept = {(word, spoken): weight for (word, spoken), weight in words.items() if word in in_use}
    everyday = {*survey.new, *(word for word, count in used.items() if count >= _EVERYDAY_COUNT)}
    yield "lexicon.safetensors", build_arrays(kept, everyday, Evidence(readings, words, survey.counts))

    examples = sorted({*sources.weights, *used} - sources.listed.keys())
    lists = {
        "terms": terms(weigh_terms(sources.weights, word_weights, survey.uses), spell),
        "surnames": names.surnames(),
        "given-names": names.given_names(examples),
        "lettered": lettered_entries(folder, survey.mixed, readings, used.total()),
        "taiwan": taiwan_entries({key: weight for key, weight in kept.items() if key[0] in everyday}, readings, used),
    }
    yield "lexicon-latin.marisa", build_latin_list(latin_words(survey.latin, folder))
    for name, members in lists.items():
        yield f"lexicon-{name}.marisa", build_word_list(list(members))


def _weigh_words(sources: Sources, survey: Survey, readings: Readings) -> dict[str, float]:
    """The dictionaries' words and the corpus's new ones, in uses."""
    used = survey.counts.words
    weights: dict[str, float] = {
        word: used[word] + _LISTED + _JIEBA * sources.jieba.get(word, 0)
        for word in (*sources.listed, *sources.jieba)
        if used[word] or readings.is_standard(word)  # else an old or traditional spelling
    }
    return weights | dict(survey.new)
