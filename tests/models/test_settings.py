import pytest

from kb.base.user_settings import UserSettings, load_user_settings, settings_path

KEY = "plum-otter-lantern"


def test_config_sets_a_model_with_typed_values(repo):
    repo.kb("config", "model", "qwen3:8b")
    repo.kb("config", "model_provider", "Ollama")
    repo.kb("config", "model_context", "16384")
    repo.kb("config", "max_cost_per_day", "0.5")
    repo.kb("config", "model_prices", "a=1/2")
    repo.kb("config", "--add", "model_prices", "b=.5/4")
    assert "model_context: 16384\nmax_cost_per_day: 0.5\n" in settings_path().read_text()
    assert load_user_settings() == UserSettings(
        model="qwen3:8b",
        model_provider="ollama",
        model_context=16384,
        max_cost_per_day=0.5,
        model_prices=("a=1/2", "b=.5/4"),
    )
    repo.kb("config", "--unset", "model_context")
    assert repo.json("config", "model_context") == {"model_context": None}


@pytest.mark.parametrize(
    ("key", "value", "advice"),
    [
        ("model_provider", "gemini", "must be one of: anthropic, ollama, openai"),
        ("model_context", "8k", "a whole number"),
        ("model_concurrency", "0", ">= 1"),
        ("max_cost_per_day", "$5", "max_cost_per_day"),
        ("max_cost_per_day", "nan", "max_cost_per_day"),
        ("model_url", "localhost:8080", "https://HOST/v1"),
        ("model_url", f"https://me:{KEY}@example.org/v1", "no user name"),
        ("model_key_variable", KEY, "and not the key"),
        ("model_prices", "cheap", "MODEL=INPUT/OUTPUT"),
        ("agent_models", "triage", "AGENT=MODEL"),
    ],
)
def test_config_refuses_a_bad_value_and_changes_nothing(repo, key, value, advice):
    said = repo.kb("config", key, value, status=2).err
    assert advice in said and KEY not in said
    assert not settings_path().exists()


def test_status_names_the_chat_model(approved):
    assert "chat model" not in approved.kb("status").out
    approved.kb("config", "model", "small")
    assert "chat model  small" in approved.kb("status").out
    assert approved.json("status")["chat_model"] == "small"
