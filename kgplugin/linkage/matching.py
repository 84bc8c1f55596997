"""Decide which scored pairs are one person.

A pair is one person unless it is two strangers, two children of one family, or two relatives of one name, or unless
another candidate is the right one. The odds of each of those are summed, and give the probability.

Pairs are joined from the surest down, in rounds. What one round joins informs the next: the relatives of a linked pair
are scored if blocking missed them, and need less evidence, since they are sought in one family and not in the world.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

from kgplugin.linkage.graph import Link
from kgplugin.linkage.observations import Observation
from kgplugin.linkage.people import Decision, People, disagree
from kgplugin.linkage.priors import Priors
from kgplugin.linkage.scoring import Pair, Scorer
from kgplugin.linkage.ties import CHILD, ORDER, PARENT, SPOUSE, TIES, Tie
from kgplugin.store.links.graph import THROUGH_OTHERS

ROUNDS = 8
POSSIBLE = 0.2
"""The probability from which a pair that is not joined is still written, for a person to decide."""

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


class Matching:
    def __init__(self, observations: Sequence[Observation], decisions: Sequence[Decision], threshold: float) -> None:
        self.people = People(observations, decisions)
        self._observations, self._threshold = observations, threshold
        self._priors = Priors(observations)
        self._pairs: dict[tuple[int, int], Pair] = {}
        self._pairs_of: dict[Observation, list[Pair]] = defaultdict(list)
        self._links = {
            _key(left, right): Link(left, right, 1, "decided by a user", True, by)
            for left, right, _, by, _ in self.people.obeyed
        }
        self._weakest: dict[Observation, float] = {}
        """The least probability among the joins that made each observation's person."""

    def run(self) -> list[Link]:
        with closing(Scorer(self._observations)) as scorer:
            self._add(scorer.blocked(LEAST_WEIGHT, LEAST_AGAINST_SIBLING))
            tried = set(self._pairs)
            fresh = [*self._links.values(), *self._round()]
            for _ in range(ROUNDS):
                if not fresh:
                    break
                relatives = {key for link in fresh for key in self._around(link)} - tried
                self._add(scorer.given(sorted(relatives), LEAST_AGAINST_SIBLING))
                tried |= relatives
                self._priors.learn(self.people.joined())
                fresh = self._round()
        return [*self._links.values(), *self._rest()]

    def _add(self, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            self._pairs[_key(pair.left, pair.right)] = pair
            self._pairs_of[pair.left].append(pair)
            self._pairs_of[pair.right].append(pair)

    def _round(self) -> list[Link]:
        fresh = []
        for pair in self._likely(self._threshold):
            link = None if self.people.same(pair.left, pair.right) else self._link(pair)
            if link and link.probability >= self._threshold:
                weakest = min(link.probability, *(self._weakest.get(side, 1) for side in (pair.left, pair.right)))
                self.people.join(pair.left, pair.right)
                self._weakest.update(dict.fromkeys(self.people.of(pair.left), weakest))
                fresh.append(link._replace(joined=True))
                self._links[_key(pair.left, pair.right)] = fresh[-1]
        return fresh

    def _likely(self, probability: float) -> list[Pair]:
        """The pairs of two people that would reach a probability if they had no rival, the surest first."""
        apart = {key: self._odds(two) for key, two in self._pairs.items() if not self.people.same(two.left, two.right)}
        ranked = sorted((-odds.stranger, key) for key, odds in apart.items() if 1 / (1 + odds.against) >= probability)
        return [self._pairs[key] for _, key in ranked]

    def _rest(self) -> Iterable[Link]:
        """The other pairs within each person, and then the likeliest pair of each two people who may be one."""
        for key, pair in self._pairs.items():
            if key not in self._links and self.people.same(pair.left, pair.right):
                evidence = "; ".join([*pair.evidence(), THROUGH_OTHERS])
                yield Link(pair.left, pair.right, self._weakest.get(pair.left, 1), evidence, True)
        offered = set()
        for pair in self._likely(POSSIBLE):
            people = _key(self.people.of(pair.left)[0], self.people.of(pair.right)[0])
            if people not in offered and (link := self._link(pair)) and link.probability >= POSSIBLE:
                offered.add(people)
                yield link

    def _around(self, link: Link) -> Iterable[tuple[int, int]]:
        for first, second in (two for tie in TIES for two in tie.around(link.left, link.right)):
            comparable = min(first.index, second.index) >= 0 and not first.shares_book(second) and first is not second
            if comparable and not (self._has_source(first, second) and self._has_source(second, first)):
                yield _key(first, second)

    def _has_source(self, one: Observation, other: Observation) -> bool:
        """Whether the first one's person has an observation from the other's source."""
        return any(seen.shares_source(other) for seen in self.people.of(one))

    def _odds(self, pair: Pair) -> Odds:
        left, right = pair.left, pair.right
        again = self.people.in_both(left, right)
        prior = self._priors.of(again, again) + TWICE if again else self._priors.of(left, right)
        names = pair.weight_of("first_name", "surname")
        namesake = NAMESAKE + pair.weight - names + (TWICE if again else self._priors.overlap(left, right))
        stranger, sibling = prior + pair.weight, SIBLING + pair.against_sibling
        best = Odds(stranger, 2**-stranger + 2**-sibling + 2**-namesake, None, 1)
        for tie in TIES:
            if relative := tie.rests_on(left, right, self.people):
                within = tie.prior + pair.weight - pair.weight_of(*tie.counted)
                within += TWICE if again and tie in (PARENT, SPOUSE) else 0
                # Each of two lists may have left out another of two siblings who stood side by side.
                more = 0 if tie is ORDER and disagree(left, right) else tie.against_sibling
                against = 2 ** -max(stranger, within) + 2 ** -(sibling + more)
                if against < best.against:
                    best = Odds(max(stranger, within), against, tie, self._weakest.get(relative, 1))
        return best

    def _link(self, pair: Pair) -> Link | None:
        """The pair's link, with its probability as things stand. None if the two cannot be one."""
        if self._clash(pair):
            return None
        odds = self._odds(pair)
        rivalry = sum(
            2 ** (rival.stranger - odds.stranger) / (1 + max(0, rival.against - 2**-rival.stranger))
            for person, chosen in ((pair.left, pair.right), (pair.right, pair.left))
            for rival in self._rivals(person, chosen, odds)
        )
        evidence = pair.evidence() + ([odds.tie.evidence] if odds.tie else [])
        evidence += ["another fits too"] * (rivalry > 1 - self._threshold)
        probability = min(odds.ceiling, 1 / (1 + odds.against + rivalry))
        return Link(pair.left, pair.right, probability, "; ".join(evidence))

    def _rivals(self, person: Observation, chosen: Observation, odds: Odds) -> Iterable[Odds]:
        """The odds of an observation's other candidates, where it cannot be both them and the chosen one."""
        for pair in self._pairs_of[person]:
            other = pair.right if pair.left is person else pair.left
            if self.people.same(other, chosen) or self.people.same(other, person):
                continue
            exclusive = self.people.clash(chosen, other, self._vouched) or self._told_apart(chosen, other, odds)
            if exclusive and not self._clash(pair):
                yield self._odds(pair)

    def _told_apart(self, one: Observation, other: Observation, odds: Odds) -> bool:
        """Two people of one source are two, unless something says that the source has one person twice."""
        if not one.shares_source(other) or odds.tie in (CHILD, ORDER):
            return False
        if pair := self._pairs.get(_key(one, other)):
            return self._odds(pair).against > 1
        return not (one.birth and one.birth.day and one.birth == other.birth)

    def _clash(self, pair: Pair) -> bool:
        """Whether the pair's people cannot be one. A disagreement within the pair is left to its odds."""
        key = _key(pair.left, pair.right)
        return self.people.clash(pair.left, pair.right, lambda *two: _key(*two) == key or self._vouched(*two))

    def _vouched(self, one: Observation, other: Observation) -> bool:
        pair = self._pairs.get(_key(one, other))
        return pair is not None and pair.against_sibling >= VOUCHED


def _key(one: Observation, other: Observation) -> tuple[int, int]:
    return (one.index, other.index) if one.index < other.index else (other.index, one.index)
