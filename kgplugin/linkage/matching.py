"""Decide which scored pairs are one person.

A pair is one person unless it is two strangers, two children of one family, or two relatives of one name, or unless
another candidate is the right one. The odds of each of those are summed, and give the probability.

Pairs are joined from the surest down, in rounds. What one round joins informs the next: the relatives of a linked pair
are scored if blocking missed them, and need less evidence, since they are sought in one family and not in the world.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from kgplugin.linkage.graph import Link
from kgplugin.linkage.levels import Keys, keys_of, sides_of
from kgplugin.linkage.observations import Observation
from kgplugin.linkage.overlaps import Overlaps
from kgplugin.linkage.pairs import Pair, Pairs
from kgplugin.linkage.people import Decision, People, disagree
from kgplugin.linkage.priors import Priors
from kgplugin.linkage.scoring import Scorer
from kgplugin.linkage.ties import CHILD, ORDER, PARENT, SPOUSE, TIES, Tie
from kgplugin.store.links.graph import THROUGH_OTHERS

ROUNDS = 8
POSSIBLE = 0.2
"""The probability from which a pair that is not joined is still written, for a person to decide."""
ROUNDING = 1e-9
NAMES = ("first_name", "surname")
"""The comparisons in which two namesakes agree."""

# In bits.
LEAST_WEIGHT, LEAST_AGAINST_SIBLING = 2, -6
"""A pair below these cannot become likely, and is not kept."""
SIBLING, NAMESAKE = -1.6, 1.0
"""The odds of one person against two siblings, and against two namesakes, before anything is compared."""
VOUCHED = 4.0
"""Against a sibling: what two observations that disagree need, to be one person through a third."""
TWICE = -4.0
"""A source seldom has two observations of one person."""


class Odds(NamedTuple):
    stranger: float
    """Log odds, in bits, of one person against two strangers."""
    against: float
    """The odds, not in bits, of a stranger, a sibling or a namesake against one person."""
    tie: Tie | None
    ceiling: float
    """The probability of the link between relatives that these odds rest on."""

    def probability(self, rivalry: float) -> float:
        """`rivalry` is the odds of the other candidates."""
        return min(self.ceiling, 1 / (1 + self.against + rivalry))


class Matching:
    def __init__(self, observations: Sequence[Observation], decisions: Sequence[Decision], threshold: float) -> None:
        self.people = People(observations, decisions)
        self._observations, self._threshold = observations, threshold
        self._priors = Priors(observations)
        self._overlaps, self._parts = Overlaps(observations), np.array([seen.part for seen in observations])
        self._links = {
            _key(left, right): Link(left, right, 1, "decided by a user", True, by)
            for left, right, _, by, _ in self.people.obeyed
        }
        self._weakest: dict[Observation, float] = {}
        """The least probability among the joins that made each observation's person."""

    def run(self, scorer: Scorer) -> list[Link]:
        self._pairs = Pairs(self._observations, scorer.blocked(LEAST_WEIGHT, LEAST_AGAINST_SIBLING))
        tried = self._pairs.scores.keys
        fresh = [*self._links.values(), *self._round()]
        for _ in range(ROUNDS):
            if not fresh:
                break
            relatives = np.setdiff1d(self._around(fresh), tried, assume_unique=True)
            self._pairs.add(scorer.given(relatives, LEAST_AGAINST_SIBLING))
            tried = np.append(tried, relatives)
            self._priors.learn(self.people.joined())
            fresh = self._round()
        return [*self._links.values(), *self._rest()]

    def _round(self) -> list[Link]:
        fresh = []
        for pair in self._likely(self._threshold):
            if not self.people.same(pair.left, pair.right) and (link := self._link(pair, self._threshold)):
                weakest = min(link.probability, *(self._weakest.get(side, 1) for side in (pair.left, pair.right)))
                self.people.join(pair.left, pair.right)
                self._weakest.update(dict.fromkeys(self.people.of(pair.left), weakest))
                fresh.append(link._replace(joined=True))
                self._links[_key(pair.left, pair.right)] = fresh[-1]
        return fresh

    def _likely(self, probability: float) -> list[Pair]:
        """The pairs of two people that would reach a probability if they had no rival, the surest first.

        Most pairs have no tie, and fall short even with the highest prior that they can have. Those are not judged.
        """
        overlaps, scores = self._overlaps, self._pairs.scores
        overlaps.learn(self.people.joined())
        rows = np.flatnonzero(~overlaps.are_one(*sides_of(scores.keys)))
        left, right = sides_of(scores.keys[rows])
        again, tied = overlaps.share_source(left, right), overlaps.may_be_tied(left, right)
        prior = self._priors.most(self._parts[left], self._parts[right])
        stranger = np.where(again, self._priors.most_within() + TWICE, prior) + scores.weight[rows]
        against = 2**-stranger + 2 ** -(SIBLING + scores.against_sibling[rows])
        hopeful = tied | (1 / (1 + against) >= probability - ROUNDING)
        pairs = self._pairs.at(rows[hopeful])
        judged = (self._odds(pair, TIES if is_tied else ()) for pair, is_tied in zip(pairs, tied[hopeful], strict=True))
        ranked = sorted(
            (-odds.stranger, pair.left.index, pair.right.index, pair)
            for pair, odds in zip(pairs, judged, strict=True)
            if 1 / (1 + odds.against) >= probability
        )
        return [pair for *_, pair in ranked]

    def _rest(self) -> Iterable[Link]:
        """The other pairs within each person, and then the likeliest pair of each two people who may be one."""
        likely = self._likely(POSSIBLE)  # which also brings the overlaps up to date
        for pair in self._pairs.at(np.flatnonzero(self._overlaps.are_one(*sides_of(self._pairs.scores.keys)))):
            if _key(pair.left, pair.right) not in self._links:
                evidence = "; ".join([*pair.evidence(), THROUGH_OTHERS])
                yield Link(pair.left, pair.right, self._weakest.get(pair.left, 1), evidence, True)
        offered = set()
        for pair in likely:
            people = _key(self.people.of(pair.left)[0], self.people.of(pair.right)[0])
            if people not in offered and (link := self._link(pair, POSSIBLE)):
                offered.add(people)
                yield link

    def _around(self, links: Iterable[Link]) -> Keys:
        """The pairs of which these links say something, but for those of two people that both sources have."""
        has_source = self.people.has_source
        indexes = [
            (one.index, other.index)
            for one, other in {two for link in links for tie in TIES for two in tie.around(link.left, link.right)}
            if one.index >= 0 and other.index >= 0 and one is not other and not one.shares_book(other)
            if not (has_source(one, other) and has_source(other, one))
        ]
        return np.unique(keys_of(*np.array(indexes, np.int64).reshape(-1, 2).T))

    def _odds(self, pair: Pair, ties: Sequence[Tie] = TIES) -> Odds:
        """With the best of the ties that the pair has, if that is better than none."""
        left, right = pair.left, pair.right
        again = self.people.in_both(left, right)
        prior = self._priors.of(again, again) + TWICE if again else self._priors.of(left, right)
        namesake = NAMESAKE + pair.weight_without(NAMES) + (TWICE if again else self._priors.overlap(left, right))
        stranger, sibling = prior + pair.weight, SIBLING + pair.against_sibling
        best = Odds(stranger, 2**-stranger + 2**-sibling + 2**-namesake, None, 1)
        for tie in ties:
            if relative := tie.rests_on(left, right, self.people):
                within = tie.prior + pair.weight_without(tie.counted)
                within += TWICE if again and (tie is PARENT or tie is SPOUSE) else 0
                # Each of two lists may have left out another of two siblings who stood side by side.
                more = 0 if tie is ORDER and disagree(left, right) else tie.against_sibling
                against = 2 ** -max(stranger, within) + 2 ** -(sibling + more)
                if against < best.against:
                    best = Odds(max(stranger, within), against, tie, self._weakest.get(relative, 1))
        return best

    def _link(self, pair: Pair, least: float) -> Link | None:
        """The pair's link, with its probability as things stand. None if that is too low, or the two cannot be one."""
        if self._clash(pair):
            return None
        odds, rivalry = self._odds(pair), 0.0
        if odds.probability(rivalry) < least:
            return None
        for rival in chain(self._rivals(pair.left, pair.right, odds), self._rivals(pair.right, pair.left, odds)):
            rivalry += 2 ** (rival.stranger - odds.stranger) / (1 + max(0, rival.against - 2**-rival.stranger))
            if odds.probability(rivalry) < least:
                return None
        evidence = pair.evidence() + ([odds.tie.evidence] if odds.tie else [])
        evidence += ["another fits too"] * (rivalry > 1 - self._threshold)
        return Link(pair.left, pair.right, odds.probability(rivalry), "; ".join(evidence))

    def _rivals(self, person: Observation, chosen: Observation, odds: Odds) -> Iterable[Odds]:
        """The odds of an observation's other candidates, where it cannot be both them and the chosen one."""
        joined = {*self.people.of(person), *self.people.of(chosen)}
        for other, pair in self._pairs.of(person).items():
            if other not in joined:
                exclusive = self.people.clash(chosen, other, self._vouched) or self._told_apart(chosen, other, odds)
                if exclusive and not self._clash(pair):
                    yield self._odds(pair)

    def _told_apart(self, one: Observation, other: Observation, odds: Odds) -> bool:
        """Two people of one source are two, unless something says that the source has one person twice."""
        if not one.shares_source(other) or odds.tie in (CHILD, ORDER):
            return False
        if pair := self._pairs.of(one).get(other):
            return self._odds(pair).against > 1
        return not (one.birth and one.birth.day and one.birth == other.birth)

    def _clash(self, pair: Pair) -> bool:
        """Whether the pair's people cannot be one. A disagreement within the pair is left to its odds."""
        key = _key(pair.left, pair.right)
        return self.people.clash(pair.left, pair.right, lambda *two: _key(*two) == key or self._vouched(*two))

    def _vouched(self, one: Observation, other: Observation) -> bool:
        pair = self._pairs.of(one).get(other)
        return pair is not None and pair.against_sibling >= VOUCHED


def _key(one: Observation, other: Observation) -> tuple[int, int]:
    return (one.index, other.index) if one.index < other.index else (other.index, one.index)
