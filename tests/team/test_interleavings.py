"""However scans, edits, dismissals, merges and syncs interleave, no person's judgement is lost unreported."""

import os

import pytest

from tests.team.simulation import Team

# For a longer search: TEAM_SEEDS=0:100 TEAM_STEPS=80.
SEEDS = range(*map(int, os.environ.get("TEAM_SEEDS", "0:1").split(":")))
STEPS = int(os.environ.get("TEAM_STEPS", "40"))


@pytest.mark.parametrize("mode", ["local", "pull-request"])
@pytest.mark.parametrize("seed", SEEDS)
def test_no_judgement_is_lost(tmp_path, mode, seed):
    team = Team(tmp_path, mode, seed)
    try:
        team.work(STEPS)
        team.come_to_rest()
        team.check()
    finally:
        print(*team.story, team.counts, sep="\n")
