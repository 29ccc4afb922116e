import pytest

from tests.team.simulation import Team


def is_there_after(event):
    """None if the event does not say."""
    action, change = event["action"], event["change"]
    if action == "approved":
        return change != "removed"
    if action == "dismissed":
        return None if change else False
    return {"recorded": True, "removed": False}.get(action)


@pytest.mark.parametrize("mode", ["local", "pull-request"])
def test_the_log_accounts_for_every_record_whatever_a_team_did(tmp_path, mode):
    team = Team(tmp_path, mode, seed=2)
    team.work(20)
    team.come_to_rest()
    clone = team.clones[0]
    events = clone.json("log", "-n", "0", "--kind", "decision")["events"]
    present = {record["id"] for record in clone.json("list")["results"]}
    for record_id in present | {event["id"] for event in events}:
        own = [event for event in events if event["id"] == record_id]
        told = clone.kb("log", "-n", "0", record_id).out
        assert own == [one for one in clone.json("log", "-n", "0", record_id)["events"] if one["id"] == record_id]
        actions = {event["action"] for event in own}
        assert ("recorded" in actions) == record_id.startswith("written"), told
        if record_id in present:
            assert any(map(is_there_after, own)), told
        else:
            assert False in map(is_there_after, own), told
