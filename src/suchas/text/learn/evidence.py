"""The labels as the kernels read them, and which of them are still to be explained."""

from collections.abc import Collection
from random import Random

import numpy as np

from suchas.spellings import Span, is_whole_token
from suchas.text.corpus import Corpus, Demand
from suchas.text.learn import kernels
from suchas.text.learn.kernels import CLAIMED, FIRST_PLACE, FLAGS, NEEDED, NO_PLACE, UNLABELLED, WANTED

_REFUSAL_LOSS = 4.0
_PART_OF_A_TOKEN_LOSS = 0.4
_LATER_OCCURRENCE_LOSS = 0.01
_NEGLIGIBLE_SHARE = 0.006
MOST_VALUES_IN_VIEW = 120
_MOST_PLACES_A_VALUE = 8


class Evidence:
    """Places are numbered. Those `in_view` are what the search aims at: all that are open, or a sample."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.spans: list[Span] = []
        self.demand_of: list[int] = []
        self.places_of: list[range] = []
        self.values = sum(demand.needed for demand in corpus.demands)
        self.negligible = self.values * _NEGLIGIBLE_SHARE
        """A gain that is not worth a longer search, or another branch."""
        worth: list[float] = []
        for number, demand in enumerate(corpus.demands):
            self.places_of.append(range(len(self.spans), len(self.spans) + len(demand.places)))
            self.spans += demand.places
            self.demand_of += [number] * len(demand.places)
            worth += _worth_of_places(demand, corpus.text)
        certain = {span for demand in corpus.demands if _is_certain(demand) for span in demand.places}
        refused = [span for refusal in corpus.refusals for span in refusal.places if span not in certain]
        self._worth = np.array(worth + [-_REFUSAL_LOSS - self.values / 4] * len(refused))
        self.places = np.zeros((len(self._worth), 4), np.int32)
        self.ground = np.zeros((len(corpus.text), 2), np.int32)
        self.ground[:, FIRST_PLACE] = NO_PLACE
        # Refusals are linked last, so that they are found first.
        for place, (start, end) in enumerate(self.spans + refused):
            demand_number = self.demand_of[place] if place < len(self.spans) else 0
            self.places[place] = start, end, demand_number, self.ground[start, FIRST_PLACE]
            self.ground[start, FIRST_PLACE] = place
        for example, start in zip(corpus.examples, corpus.starts, strict=False):
            self.ground[start : start + len(example.document), FLAGS] = UNLABELLED * example.partial
        for start, end in certain:
            self.ground[start:end, FLAGS] |= WANTED
        self._claimed: Collection[int] = ()
        self.aim((), None)

    def aim(self, claimed: Collection[int], sampler: Random | None) -> None:
        """Set aside the places that other branches explain. A sample stands for all that is open."""
        for places, flag in ((self._claimed, 0), (claimed, CLAIMED)):
            for start, end in map(self.spans.__getitem__, places):
                self.ground[start:end, FLAGS] = self.ground[start:end, FLAGS] & ~CLAIMED | flag
        self._claimed = claimed
        self.demands = np.zeros((len(self.places_of), 2), np.int32)
        self.demands[:, NEEDED] = [demand.needed for demand in self.corpus.demands]
        np.subtract.at(self.demands[:, NEEDED], [self.demand_of[place] for place in claimed], 1)
        self.gains = self._worth.copy()
        self.gains[list(claimed)] = 0
        unmet = np.flatnonzero(self.demands[:, NEEDED] > 0).tolist()
        self.open_places = [
            place for demand in unmet for place in self.places_of[demand] if self.gains[place]
        ]
        self.scale = 1.0
        if sampler and len(unmet) > MOST_VALUES_IN_VIEW:
            self.scale = len(unmet) / MOST_VALUES_IN_VIEW
            sampler.shuffle(unmet)
            unmet, others = unmet[:MOST_VALUES_IN_VIEW], unmet[MOST_VALUES_IN_VIEW:]
            self.gains[[place for demand in others for place in self.places_of[demand]]] = 0
            self.gains[self.gains > 0] *= self.scale
        self.in_view = sorted(place for demand in unmet for place in self._likeliest(demand))
        self.view = np.ascontiguousarray(self.places[self.in_view, : kernels.END + 1])
        self.needed = int(self.demands[unmet, NEEDED].sum())

    def _likeliest(self, demand: int) -> list[int]:
        places = [place for place in self.places_of[demand] if self.gains[place] > 0]
        return places[: self.demands[demand, NEEDED] * _MOST_PLACES_A_VALUE]


def _is_certain(demand: Demand) -> bool:
    return demand.needed == len(demand.places)


def _worth_of_places(demand: Demand, text: str) -> list[float]:
    """Order and whole tokens break ties among the occurrences of a string."""
    whole = [is_whole_token(text, span) for span in demand.places]
    cutting_loss = _PART_OF_A_TOKEN_LOSS * (sum(whole) >= demand.needed)
    return [
        1 - cutting_loss * (not is_whole) - _LATER_OCCURRENCE_LOSS * (rank >= demand.needed)
        for rank, is_whole in enumerate(whole)
    ]
