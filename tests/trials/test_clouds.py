"""Every provider, through its real library, against a stand-in on loopback and with made-up credentials."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from advisor import catalogue
from advisor.trials.api_names import api_name, is_for_chat
from advisor.trials.known_providers import PROVIDERS
from tests.fixtures.trials import KEY
from tests.trials.stand_in import GOOGLE_TOKEN, Say

PRICES = {"input": 2, "output": 8}
AWS = {"AWS_REGION": "eu-west-1", "AWS_ACCESS_KEY_ID": "AKIASTANDIN", "AWS_SECRET_ACCESS_KEY": KEY}
VERTEX = {"GOOGLE_CLOUD_PROJECT": "shop", "GOOGLE_GENAI_USE_VERTEXAI": "true"}
AZURE = {"AZURE_OPENAI_API_KEY": KEY}
CLOUDS = {
    "azure": ({"catalogue": "azure/gpt-6.2-sol", "deployment": "sorter"}, AZURE, "/openai/v1/responses", KEY),
    "azure, dated": (
        {"catalogue": "azure/gpt-5.4-mini", "deployment": "sorter"},
        AZURE | {"OPENAI_API_VERSION": "2024-10-21"},
        "/openai/deployments/sorter/chat/completions?api-version=2024-10-21",
        KEY,
    ),
    "bedrock": (
        {"catalogue": "aws/regional.anthropic.claude-sonnet-5-5"},
        AWS,
        "/model/eu.anthropic.claude-sonnet-5-5/converse",
        "Credential=AKIASTANDIN",
    ),
    "vertex": (
        {"catalogue": "google/gemini-3.8-flash"},
        VERTEX,
        "/projects/shop/locations/global/publishers/google/models/gemini-3.8-flash:generateContent",
        GOOGLE_TOKEN,
    ),
    "claude at vertex": (
        {"catalogue": "google/claude-sonnet-5-5"},
        VERTEX,
        "/projects/shop/locations/global/publishers/anthropic/models/claude-sonnet-5-5:rawPredict",
        GOOGLE_TOKEN,
    ),
}


@pytest.fixture(scope="module")
def private_key():
    pytest.importorskip("cryptography")
    from cryptography.hazmat.primitives import serialization as pem
    from cryptography.hazmat.primitives.asymmetric import rsa

    key = rsa.generate_private_key(65537, 2048)
    return key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()).decode()


@pytest.fixture
def at_cloud(stand_in, monkeypatch, tmp_path, private_key):
    def set_up(name):
        model, variables, _, _ = CLOUDS[name]
        if variables is AWS:
            pytest.importorskip("boto3")
        account = {"type": "service_account", "client_email": "trial@shop.invalid", "private_key": private_key}
        (tmp_path / "account.json").write_text(json.dumps(account | {"token_uri": f"{stand_in.address}/token"}))
        for variable, value in (variables | {"GOOGLE_APPLICATION_CREDENTIALS": tmp_path / "account.json"}).items():
            monkeypatch.setenv(variable, str(value))
        return {"default": model | PRICES}

    return set_up


@pytest.mark.parametrize("cloud", CLOUDS)
def test_a_cloud_runs_a_tool_loop_with_its_own_names_and_credentials(trial, stand_in, at_cloud, tmp_path, cloud):
    (tmp_path / "crm.csv").write_text("id,plan\n7,gold\n")
    says = [Say(status=429), Say(tool=("search_crm", '{"query": "7"}')), Say("pin", thinks=900)]
    stand_in.answer = lambda request: says.pop(0)
    agent = {"shape": "agent", "max_turns": 3, "cache_hit": 0.9}
    ran = trial({"Agent": agent}, trial={"tables": {"crm": "crm.csv"}}, models=at_cloud(cloud))
    model, _, path, credential = CLOUDS[cloud]
    last = stand_in.requests[-1]
    assert (ran.outcomes, ran.spent) == (["right"], pytest.approx(stand_in.ledger))
    assert path in last.path
    assert credential in str(last.headers)
    assert last.body.get("model") == model.get("deployment")
    assert "gold" in json.dumps(last.body)
    assert ("cache" in json.dumps(last.body)) == (cloud not in ("vertex", "azure, dated"))  # which cache unasked


@pytest.mark.parametrize("cloud", ["azure", "bedrock", "vertex", "claude at vertex"])
@pytest.mark.parametrize(("say", "attempts"), [(Say(status=500), 4), (Say("pin", finish="length"), 1)])
def test_a_clouds_library_never_retries_by_itself_and_a_cut_is_seen(trial, stand_in, at_cloud, cloud, say, attempts):
    stand_in.answer = lambda request: say
    assert (trial(models=at_cloud(cloud)).pilot, len(stand_in.requests)) == ([], attempts)


@pytest.mark.parametrize(("cloud", "unset"), [("bedrock", AWS.keys() - {"AWS_REGION"}), ("vertex", [])])
def test_missing_credentials_are_named(trial, stand_in, at_cloud, monkeypatch, tmp_path, cloud, unset):
    models = at_cloud(cloud)
    (tmp_path / "account.json").write_text("")
    for variable in unset:
        monkeypatch.delenv(variable)
    ran = trial(models=models)
    assert "credentials for" in ran.printed + ran.error
    assert not stand_in.requests


def test_azures_content_filter_hands_the_case_over(trial, stand_in, at_cloud):
    filtered = {"error": {"code": "content_filter", "message": "The response was filtered", "status": 400}}
    stand_in.answer = lambda request: Say(status=400, body=filtered)
    assert trial(models=at_cloud("azure, dated")).outcomes == ["handed"]


@pytest.mark.parametrize(
    ("model_id", "name"),
    [
        ("openrouter/openai/gpt-6-luna", "openai/gpt-6-luna"),
        ("mistral/mistral-large-4", "mistral-large-4"),
        ("deepseek/deepseek-v4-pro", "deepseek-v4-pro"),
        ("groq/openai/gpt-oss-120b", "openai/gpt-oss-120b"),
        ("cerebras/gpt-oss-120b", "gpt-oss-120b"),
        ("fireworks/glm-5p1", "accounts/fireworks/models/glm-5p1"),
        ("meta/muse-spark-1.3", "muse-spark-1.3"),
        ("moonshotai/kimi-k3", "kimi-k3"),
        ("ovhcloud/gemma-4-26b-a4b", "gemma-4-26b-a4b"),
        ("together/zai-org/GLM-5.3-Flash", "zai-org/GLM-5.3-Flash"),
        ("zai/GLM-5.3", "glm-5.3"),
        ("cohere/command-r-08-2024", "command-r-08-2024"),
        ("huggingface_together/openai/gpt-oss-20b", "openai/gpt-oss-20b"),
        ("github-copilot/gpt-5.4", "gpt-5.4"),
        ("cloudflare/@cf/zai-org/glm-5.2", "@cf/zai-org/glm-5.2"),
    ],
)
def test_every_other_provider_is_called_with_its_key(trial, stand_in, monkeypatch, model_id, name):
    provider = PROVIDERS[model_id.partition("/")[0].partition("_")[0]]
    pytest.importorskip(provider.library)
    key = f"hf_{provider.kind}-0123456789"
    for variable in (provider.keys[0], *provider.needs):
        monkeypatch.setenv(variable, key)
    stand_in.answer = lambda request: Say(status=500) if len(stand_in.requests) <= 4 else "pin"
    ran = trial(cases=2, concurrency=1, models={"default": {"catalogue": model_id} | PRICES})
    assert (ran.outcomes, len(ran.not_run), ran.spent) == (["right"], 1, pytest.approx(stand_in.ledger))
    assert stand_in.requests[-1].body["model"] == name
    assert key in str(stand_in.requests[-1].headers)
    assert stand_in.requests[-1].limit >= 4000


def test_xai_is_called_over_grpc(trial, monkeypatch):
    grpc, proto = pytest.importorskip("grpc"), pytest.importorskip("xai_sdk.proto")

    class Chat(proto.chat_pb2_grpc.ChatServicer):
        def GetCompletion(self, request, context):
            output = {"finish_reason": "REASON_STOP", "message": {"content": "pin", "role": "ROLE_ASSISTANT"}}
            usage = {"prompt_tokens": 100, "completion_tokens": 5, "reasoning_tokens": 400, "total_tokens": 505}
            return proto.chat_pb2.GetChatCompletionResponse(id="1", model=request.model, outputs=[output], usage=usage)

    server = grpc.server(ThreadPoolExecutor(1))
    proto.chat_pb2_grpc.add_ChatServicer_to_server(Chat(), server)
    port = server.add_secure_port("127.0.0.1:0", grpc.local_server_credentials())
    monkeypatch.setenv("XAI_BASE_URL", f"http://localhost:{port}")
    monkeypatch.setenv("XAI_API_KEY", KEY)
    server.start()
    try:
        ran = trial(models={"default": {"catalogue": "x-ai/grok-4.6"} | PRICES})
    finally:
        server.stop(0)
    assert (ran.outcomes, ran.spent) == (["right"], pytest.approx((100 * 2 + 405 * 8) / 1e6))


def test_openrouters_moderation_hands_one_case_over(trial, stand_in, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    message = 'openai/gpt-6-luna requires moderation on OpenAI. Your input was flagged for "violence".'
    flagged = {"error": {"code": 403, "message": message, "metadata": {"reasons": ["violence"], "flagged_input": "…"}}}
    stand_in.answer = lambda request: Say(status=403, body=flagged) if "1" in request.user else "pin"
    ran = trial(cases=2, models={"default": {"catalogue": "openrouter/openai/gpt-6-luna"}})
    assert (ran.status, ran.outcomes) == (0, ["handed", "right"])


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({"catalogue": "google/claude-sonnet-5-5"}, "at Vertex AI, so set ANTHROPIC_VERTEX_PROJECT_ID"),
        ({"catalogue": "google/grok-4.6"}, "give it served_as"),
        ({"catalogue": "perplexity/sonar"}, "give it served_as"),
        ({"catalogue": "openai/text-embedding-3-small"}, "takes no chat"),
        ({"catalogue": "openai/ft:gpt-4o"}, "as deployment"),
        ({"catalogue": "azure/gpt-6-luna"}, "set AZURE_OPENAI_API_KEY"),
        ({"catalogue": "openai/gpt-6.2-sol", "effort": "none"}, "always reasons"),
        ({"catalogue": "openai/gpt-4o", "effort": "high"}, "can't reason"),
    ],
)
def test_what_cant_be_called_is_refused_before_the_trial_starts(trial, stand_in, model, cause):
    ran = trial(models={"default": model | PRICES})
    assert (ran.status, stand_in.requests, ran.out.exists()) == (2, [], False)
    assert cause in ran.error


def test_a_retired_model_is_refused_at_its_provider(trial, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    monkeypatch.delenv("ANTHROPIC_API_KEY")  # so that nothing could be called, were it not
    ran = trial(models={"default": {"catalogue": "anthropic/claude-3-sonnet"}})
    assert "was retired on 2025-07-21" in ran.error


@pytest.mark.parametrize(
    ("model_id", "name"),
    [
        ("aws/global.anthropic.claude-sonnet-4-6-v1:0", "global.anthropic.claude-sonnet-4-6"),
        ("aws/regional.anthropic.claude-haiku-4-5-20251001-v1:0", "us.anthropic.claude-haiku-4-5-20251001-v1:0"),
        ("mistral/mistral-large", "mistral-large-latest"),
    ],
)
def test_a_catalogue_id_becomes_the_apis_name(model_id, name):
    assert api_name(model_id, "us-east-1") == name


def test_every_usual_model_can_be_called():
    assert all(is_for_chat(model_id) and model_id.partition("/")[0] in PROVIDERS for model_id in catalogue.COMMON)


def test_a_model_with_only_the_responses_api_is_sent_there(trial, stand_in):
    assert trial(models={"default": {"catalogue": "openai/o3-pro"}}).outcomes == ["right"]
    assert [request.path for request in stand_in.requests] == ["/v1/responses"]


@pytest.mark.parametrize(
    ("is_refused", "say"),
    [
        (
            lambda request: "max_tokens" in request.body,
            Say("'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", status=400),
        ),
        (
            lambda request: "chat" in request.path,
            Say("This model is only supported in v1/responses and not in v1/chat/completions.", status=404),
        ),
    ],
)
def test_a_server_that_says_how_to_ask_is_asked_so_from_then_on(trial, stand_in, is_refused, say):
    stand_in.answer = lambda request: say if is_refused(request) else "pin"
    assert trial(cases=3).outcomes == ["right"] * 3
    assert [request.limit for request in stand_in.requests] == [8000] * 4


def test_the_explanation_of_a_404_is_passed_on(trial, stand_in):
    stand_in.answer = lambda request: Say("Your organization must be verified to use this model.", status=404)
    assert "must be verified" in trial().stopped
