import pytest

from agent_tools.core.history import folding
from agent_tools.core.merge.tree import value_of
from tests.core.history.gossip import Gossip


@pytest.mark.parametrize("stamps", [False, True])
@pytest.mark.parametrize(("peers", "rounds"), [(4, 25), (10, 12), (30, 8)])
def test_peers_hold_what_their_clocks_say(peers, rounds, stamps):
    gossip = Gossip(peers, peers, stamps)
    gossip.run(rounds)
    for reached in ("reverts", "with built ancestors", "known bases", "unknown bases"):
        assert gossip.tally[reached] >= 5, gossip.tally


@pytest.mark.parametrize("seed", range(8))
def test_one_call_merges_all_the_peers(seed):
    gossip = Gossip(8, seed)
    gossip.run(4)
    gossip.sync("p0", [versions[-1] for peer, versions in gossip.own.items() if peer != "p0"])
    assert gossip.own["p0"][-1]["document"]["count"] == sum(each.amount for each in gossip.edits)


def test_the_record_notices_an_ancestor_that_guesses(monkeypatch):
    def first_side_wins(outcome, checked):
        return value_of(outcome.tree, lambda node: node.taking(next(iter(node.sides))))

    monkeypatch.setattr(folding, "_with_unknowns", first_side_wins)
    with pytest.raises(AssertionError, match=r"came back|lost"):
        Gossip(6, seed=0).run(20)
