"""The LSTM recipes for Penn Treebank. With other text, only the vocabulary size changes."""

from dataclasses import replace

from training.models.network import NO_DROPOUT, Dropout, PlainConfig, ResidualConfig
from training.trainer.recipe import SGD, Budget, EpochDecay, LinearDecay, MuonAdamW, Recipe

_WORDS = 10_000

_TUTORIAL = Recipe(
    PlainConfig(_WORDS, width=200, layers=2),
    batch=20,
    length=35,
    optimiser=SGD(),
    schedule=EpochDecay(),
    budget=Budget(2),
    dropout=Dropout(input=0.5, hidden=0.5, output=0.5),
    forget_bias=1.0,
)

RECIPES = {
    "tutorial": _TUTORIAL,
    "small": replace(
        _TUTORIAL,
        length=20,
        schedule=EpochDecay(flat_epochs=4, divisor=2.0),
        budget=Budget(13),
        dropout=NO_DROPOUT,
        initial_bound=0.1,
        forget_bias=0.0,
    ),
    "medium": replace(
        _TUTORIAL,
        config=PlainConfig(_WORDS, width=650, layers=2),
        schedule=EpochDecay(flat_epochs=6, divisor=1.2),
        budget=Budget(39),
        forget_bias=0.0,
    ),
    "fast": Recipe(
        ResidualConfig(_WORDS, width=256, hidden=512, feed_forward=512, blocks=1),
        batch=64,
        length=48,
        optimiser=MuonAdamW(muon_rate=0.016, adam_rate=0.007, weight_decay=0.12, muon_iterations=3),
        schedule=LinearDecay(flat_until=0.1, floor=0.25),
        budget=Budget(30),
        dropout=Dropout(words=0.08, input=0.38, hidden=0.17, output=0.38, recurrent_weights=0.22, variational=True),
        shifts_text=True,
        average_from=0.75,
        sampled_words=1200,
        spelling_rate=0.0035,
        fits_temperature=True,
        validations=10,
    ),
    "best": Recipe(
        ResidualConfig(_WORDS, width=512, hidden=1024, feed_forward=1024, blocks=2),
        batch=64,
        length=70,
        optimiser=MuonAdamW(muon_rate=0.01, adam_rate=0.004, weight_decay=0.2),
        schedule=LinearDecay(floor=0.1),
        budget=Budget(7.5, "minutes"),
        dropout=Dropout(words=0.1, input=0.6, hidden=0.4, output=0.6, recurrent_weights=0.5, variational=True),
        shifts_text=True,
        average_from=0.75,
        spelling_rate=0.002,
        fits_temperature=True,
    ),
}
