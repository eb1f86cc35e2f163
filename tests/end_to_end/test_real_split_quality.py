"""The most even methods on small real tables, by the independent judge."""

import importlib.util
import sys
from statistics import fmean, geometric_mean

import pytest
from peer_splits import SMALLEST, results_of


@pytest.fixture
def verdict_on(real_data, tmp_path, monkeypatch):
    """Does a peer's task and scores it. The judge is imported, as starting it is slow."""
    spec = importlib.util.spec_from_file_location("judge", real_data.parent / "judge" / "split.py")
    judge = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, "judge", judge)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    spec.loader.exec_module(judge)

    def verdict(peer, *options):
        labels = tmp_path / "labels.csv"
        peer.split(labels, *options)
        return judge.score(judge.load(peer.table), judge.read_labels(labels))

    return verdict


def test_small_tables_are_split_more_evenly_than_by_twinning(verdict_on):
    peers = [peer for peer in results_of("twinning") if peer.name in SMALLEST]
    assert len(peers) == 16
    energies, gaps = [], []
    for peer in peers:
        # A small part draws its slot by lot, and with it any outlier that the slot holds.
        verdicts = [verdict_on(peer, "--seed", s) for s in range(10 if peer.task == "80,20" else 1)]
        energies.append(fmean(each.energy_ratio for each in verdicts) / peer.energy_ratio)
        gaps.append(fmean(each.mean_gap for each in verdicts) / peer.mean_gap)
    assert max(energies) < 1
    assert geometric_mean(energies) <= 0.7
    assert geometric_mean(gaps) <= 0.4


def test_a_longer_search_beats_anticlust(verdict_on):
    peers = results_of("anticlust")
    assert {peer.name for peer in peers} == set(SMALLEST)
    for peer in peers:
        assert (
            verdict_on(peer, "--method", "refined", "--effort", 5).energy_ratio < peer.energy_ratio
        ), peer
