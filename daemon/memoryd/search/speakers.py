"""The speakers of a partition's memories, and which of them a query names."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memoryd.keywords import terms
from memoryd.keywords.queries import Query
from memoryd.search.column import Labels


class Speakers(Labels):
    def __init__(self) -> None:
        super().__init__()
        self._by_term: defaultdict[int, list[int]] = defaultdict(list)
        self._by_start: defaultdict[str, list[int]] = defaultdict(list)
        self._known = len(self.codes)

    def assign(self, slots: NDArray[np.intp], names: Sequence[str | None]) -> None:
        super().assign(slots, names)
        if len(self.codes) > self._known:
            for name, code in list(self.codes.items())[self._known :]:
                self._learn(name or "", code)
            self._known = len(self.codes)

    def named(self, query: Query) -> dict[int, list[int]]:
        """For each term that names speakers, in the query's order, their codes. "Sam" may name Samantha."""
        found = {term: self._by_term[term] for term in query.terms if term in self._by_term}
        for short in query.short_names:
            if short in self._by_start:
                found = dict.fromkeys(terms.of_text(short), self._by_start[short]) | found
        return {term: found[term] for term in query.terms if term in found}

    def _learn(self, name: str, code: int) -> None:
        unfit = terms.listed("roles") | terms.listed("stop")
        if unfit.isdisjoint(weighed := terms.weigh(name)):
            for term in (term for term, weight in weighed.items() if weight == 1):
                self._by_term[term].append(code)
            for length in range(3, min(len(name), 6)):
                self._by_start[name[:length].capitalize()].append(code)
