"""Each provider that both the catalogue and Pydantic AI know, with its usual environment variables."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    name: str
    kind: str  # Pydantic AI's name for it
    keys: tuple[str, ...]  # the variables that may hold its key, or else show that its cloud is set up
    address: str  # the variable that sends its calls through a gateway
    library: str = "openai"
    extra: str = "trials"  # that installs the library
    needs: tuple[str, ...] = ()  # further variables
    has_a_key: bool = True  # or its library finds the credentials, as every program of that cloud does


def _plain(name: str, kind: str, library: str = "openai", extra: str = "trials") -> Provider:
    return Provider(name, kind, (f"{kind.upper()}_API_KEY",), f"{kind.upper()}_BASE_URL", library, extra)


GEMINI = Provider("Google", "google", ("GOOGLE_API_KEY", "GEMINI_API_KEY"), "GOOGLE_GEMINI_BASE_URL", "google.genai")
VERTEX = Provider(
    "Vertex AI", "google-cloud", ("GOOGLE_CLOUD_PROJECT",), "GOOGLE_VERTEX_BASE_URL", "google.genai", has_a_key=False
)
CLAUDE_AT_VERTEX = Provider(
    "Vertex AI",
    "anthropic",
    ("ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT"),
    "ANTHROPIC_VERTEX_BASE_URL",
    "anthropic",
    has_a_key=False,
)
BEDROCK = Provider(
    "Amazon Bedrock",
    "bedrock",
    ("AWS_REGION", "AWS_DEFAULT_REGION"),
    "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
    "boto3",
    "bedrock",
    has_a_key=False,
)
AZURE = Provider("Azure", "azure", ("AZURE_OPENAI_API_KEY",), "AZURE_OPENAI_ENDPOINT", needs=("AZURE_OPENAI_ENDPOINT",))
_COPILOT_KEYS = ("GITHUB_COPILOT_API_KEY", "GITHUB_COPILOT_API_TOKEN", "COPILOT_GITHUB_TOKEN")

# By the start of a catalogue id. Hugging Face has one for each of its hosts, such as huggingface_together.
PROVIDERS = {
    "openai": _plain("OpenAI", "openai"),
    "anthropic": _plain("Anthropic", "anthropic", "anthropic"),
    "google": GEMINI,
    "azure": AZURE,
    "aws": BEDROCK,
    "openrouter": _plain("OpenRouter", "openrouter"),
    "mistral": _plain("Mistral", "mistral", "mistralai"),
    "deepseek": _plain("DeepSeek", "deepseek"),
    "groq": _plain("Groq", "groq", "groq"),
    "cerebras": _plain("Cerebras", "cerebras"),
    "fireworks": _plain("Fireworks", "fireworks"),
    "meta": _plain("Meta", "meta"),
    "moonshotai": _plain("Moonshot AI", "moonshotai"),
    "ovhcloud": _plain("OVHcloud", "ovhcloud"),
    "together": _plain("Together", "together"),
    "zai": _plain("Z.AI", "zai"),
    "x-ai": _plain("xAI", "xai", "xai_sdk", "xai"),
    "cohere": Provider("Cohere", "cohere", ("CO_API_KEY",), "CO_BASE_URL", "cohere", "cohere"),
    "huggingface": Provider(
        "Hugging Face", "huggingface", ("HF_TOKEN",), "HF_BASE_URL", "huggingface_hub", "huggingface"
    ),
    "github-copilot": Provider("GitHub Copilot", "github-copilot", _COPILOT_KEYS, "GITHUB_COPILOT_BASE_URL"),
    "cloudflare": Provider(
        "Cloudflare", "cloudflare", ("CLOUDFLARE_API_TOKEN",), "CLOUDFLARE_BASE_URL", needs=("CLOUDFLARE_ACCOUNT_ID",)
    ),
}
EVERY_PROVIDER = (*PROVIDERS.values(), VERTEX, CLAUDE_AT_VERTEX)
OWN_SERVER = Provider("your own server", "compatible", ("ADVISOR_MODEL_KEY",), "ADVISOR_MODEL_URL")
