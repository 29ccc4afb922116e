import json
import shutil

from kb.cli import output
from tests.ingest.script import BRANCH, STORES, all_stored_text, another, choose_a_store, every_object, waiting
from tests.support.chats import ClaudeSession


def only(repo):
    (record,) = waiting(repo).values()
    return record


def test_an_answered_question_becomes_a_proposal_with_its_source(repo, session):
    choose_a_store(session)
    result = repo.kb("ingest")

    record = only(repo)
    assert "Redis" in record["title"] and record["date"] == "2026-03-02"
    (source,) = record["sources"]
    assert source["path"] == f"chat:claude-code/{session.id}"
    assert (source["tool"], source["conversation"], source["date"]) == ("claude-code", session.id, "2026-03-02")
    assert source["quote"] in result.out
    assert "Postgres" in repo.git("show", f"{BRANCH}:{record['file']}")
    assert repo.json("list")["results"] == []
    repo.kb("validate")


def test_a_second_ingest_reads_nothing_and_changes_nothing(repo, session):
    choose_a_store(session)
    repo.kb("ingest")
    refs = repo.refs()

    assert repo.json("ingest")["conversations"] == {"read": 0, "unchanged": 1, "ignored": 0}
    shutil.rmtree(repo.path / ".git/kb")
    assert repo.json("ingest")["new"] == []
    assert repo.refs() == refs


def test_a_conversation_that_goes_on_adds_only_what_is_new(repo, session):
    choose_a_store(session)
    repo.kb("ingest")
    repo.kb("approve", "--all")
    session.asked("Which library should send e-mail?", {"Postmark": "Has templates.", "SES": "Is cheaper."}, "SES")

    (change,) = repo.json("ingest")["changes"]
    assert change["change"] == "new" and "SES" in change["title"]


def test_the_tools_store_is_left_as_it_was(repo, session, home):
    choose_a_store(session)

    def state():
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in (home / ".claude").rglob("*")}

    before = state()
    repo.kb("ingest")
    assert state() == before


def test_only_the_decision_and_a_redacted_quote_enter_git(repo, session, home):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    session.human(f"My dentist moved the appointment, sorry. The token is {token}, the dump is in {home}/dumps/a.sql")
    options = STORES | {"Redis": f"Expires keys by itself. Log in with {token}, as {home}/redis.conf says."}
    session.asked("Where should login sessions be stored?", options, "Redis")
    sibling = ClaudeSession(home, f"{repo.path}-old", id="sibling")
    sibling.asked("Which queue should carry invoices?", {"Kafka": "Replays.", "SQS": "Is managed."}, "Kafka")

    shown = repo.kb("ingest").out

    record, stored = only(repo), all_stored_text(repo)
    assert record["title"] in shown and record["sources"][0]["quote"] in shown
    assert "Expires keys by itself" in stored
    for private in (token, "dentist", str(home), "Kafka"):
        assert private not in stored + shown


def test_a_rewind_and_a_fork_give_one_decision(repo, session):
    session.rewind(choose_a_store(session, "Redis"))
    choose_a_store(session, "Postgres")
    session.fork("f0000000-0000-4000-8000-000000000001").human("Now run the tests.")

    repo.kb("ingest")

    record = only(repo)
    assert "Postgres" in record["title"] and len(record["sources"]) == 1


def test_a_rewind_after_an_ingest_withdraws_what_still_waits(repo, session):
    prompt = choose_a_store(session, "Redis")
    (redis,) = repo.json("ingest")["new"]
    session.rewind(prompt)
    choose_a_store(session, "Postgres")

    assert repo.json("ingest")["withdrawn"] == [redis]
    assert "Postgres" in only(repo)["title"]


def test_a_rewind_leaves_a_reviewed_record_alone(repo, session):
    prompt = choose_a_store(session, "Redis")
    (redis,) = repo.json("ingest")["new"]
    repo.kb("approve", "--all")
    session.rewind(prompt)
    session.human("Never mind.")

    assert repo.json("ingest")["changes"] == []
    assert only(repo)["id"] == redis


def test_a_record_outlives_its_transcript_and_a_colleagues_scan(repo, remote, session):
    choose_a_store(session)
    repo.kb("ingest")
    repo.kb("approve", "--all")
    repo.kb("sync", "--push")
    record = only(repo)
    session.path.unlink()
    assert repo.json("ingest")["changes"] == []

    colleague = remote.clone("colleague")
    colleague.settle()
    colleague.kb("ingest")
    colleague.kb("index", "--rebuild", "--only", "lexical")

    assert only(colleague) == record and not record["stale"]
    shown = colleague.kb("show", record["id"]).out
    assert all(part in shown for part in (record["sources"][0]["quote"], "claude-code", "2026-03-02"))
    assert colleague.json("search", "--lexical", "login sessions")["results"][0]["id"] == record["id"]


def test_two_clones_write_the_same_bytes(repo, session):
    choose_a_store(session)
    other = repo.clone("other")
    for clone in (repo, other):
        clone.kb("ingest", "--offline", str(session.path))

    for folder in ("decisions", "ledger"):
        assert repo.git("rev-parse", f"{BRANCH}:{folder}") == other.git("rev-parse", f"{BRANCH}:{folder}")


def test_a_dismissed_record_can_be_restored_with_or_without_the_cache(repo, session):
    choose_a_store(session)
    (record_id,) = repo.json("ingest")["new"]
    before = only(repo)
    text = repo.git("show", f"{BRANCH}:{before['file']}")
    repo.kb("dismiss", record_id, "--reason", "Too early")
    assert repo.json("ingest")["dismissed"] == 1

    repo.kb("restore", record_id)
    assert repo.git("show", f"{BRANCH}:{before['file']}") == text

    repo.kb("dismiss", record_id, "--reason", "Still too early")
    shutil.rmtree(repo.path / ".git/kb")
    repo.kb("restore", record_id)
    assert (only(repo)["title"], only(repo)["sources"]) == (before["title"], before["sources"])
    assert repo.json("ingest")["new"] == []


def test_an_ignored_conversation_leaves_nothing_to_push(repo, session):
    choose_a_store(session)
    repo.kb("ingest")

    assert "Withdrew" in repo.kb("chats", "ignore", session.id[:8]).out
    assert repo.json("ingest")["conversations"] == {"read": 0, "unchanged": 0, "ignored": 1}
    assert "login sessions" not in all_stored_text(repo, reachable_only=True)

    repo.kb("chats", "ignore", "--undo", session.id)
    assert len(repo.json("ingest")["new"]) == 1


def test_ignoring_says_which_reviewed_records_still_quote_the_conversation(repo, session):
    choose_a_store(session)
    (record_id,) = repo.json("ingest")["new"]
    repo.kb("approve", "--all")

    assert f"{record_id} still quotes it" in repo.kb("chats", "ignore", session.id).err


def test_a_dry_run_writes_nothing(repo, session):
    choose_a_store(session)
    before = (repo.refs(), every_object(repo))

    assert "Redis" in repo.kb("ingest", "--dry-run").out
    assert (repo.refs(), every_object(repo)) == before
    assert len(repo.json("ingest")["new"]) == 1


def test_with_no_conversation_it_lists_where_it_looked(repo, home):
    assert str(home / ".claude/projects") in repo.kb("ingest").out


def test_a_named_file_that_is_no_conversation_is_an_error_unless_others_are(repo, session, tmp_path):
    choose_a_store(session)
    stranger = tmp_path / "events.jsonl"
    stranger.write_text(json.dumps({"event": "click"}) + "\n")

    assert "unsupported" in repo.kb("ingest", str(stranger), status=2).err
    result = repo.json("ingest", str(stranger), str(session.path))
    assert len(result["new"]) == 1
    assert [problem["file"] for problem in result["problems"]] == [str(stranger)]


def test_a_log_with_no_known_message_is_reported_each_time(repo, home):
    future = another(home, repo, 1)
    future.line("user", parts=[{"said": "Use Redis."}])

    for _ in range(2):
        (problem,) = repo.json("ingest")["problems"]
        assert "unsupported" in problem["message"]


def test_a_damaged_cache_is_read_again(repo, session):
    choose_a_store(session)
    repo.kb("ingest")
    (cached,) = (repo.path / ".git/kb/chats").rglob("*.msgpack")
    cached.write_bytes(b"\xc1 not a reading")

    result = repo.json("ingest")
    assert (result["conversations"]["read"], result["new"]) == (1, [])


def test_another_answer_to_the_same_question_is_a_new_decision(repo, home):
    for number, chosen in enumerate(STORES, 1):
        another(home, repo, number).asked("Should we use Redis or Postgres for sessions?", STORES, chosen)
        assert len(repo.json("ingest")["new"]) == 1
        repo.kb("approve", "--all")


def test_an_older_copy_of_a_conversation_withdraws_nothing(repo, session, tmp_path):
    session.human("Let us begin.")
    copy = shutil.copy(session.path, tmp_path)
    choose_a_store(session)
    repo.kb("ingest")

    assert len(repo.json("ingest", copy)["changes"]) == 1


def test_what_is_edited_out_or_ignored_before_a_push_is_in_no_commit(repo, session, home, monkeypatch):
    session.human("Let's use SQLite instead of Postgres for the job queue because our budget was cut.")
    choose_a_store(private := another(home, repo, 1))
    repo.kb("ingest")
    (edited,) = (record["id"] for title, record in waiting(repo).items() if "SQLite" in title)
    monkeypatch.setattr(output, "has_terminal", lambda: True)
    monkeypatch.setenv("GIT_EDITOR", "sed -i s/budget/plan/I")

    repo.kb("edit", edited)
    repo.kb("chats", "ignore", private.id)
    repo.kb("approve", "--all")

    stored = all_stored_text(repo, reachable_only=True)
    assert "plan" in stored and "budget" not in stored and "Redis" not in stored
