import type { ProviderApi } from "./providers.ts";

/** What the settings page fills in for a kind of provider. */
export type Preset = {
  id: string;
  name: string;
  baseUrl: string;
  /** Absent: judged by the address. */
  api?: ProviderApi;
  needsKey: boolean;
  /** Shown in the empty fields, where each account has its own. */
  examples?: { baseUrl: string; defaultModel: string };
  hint: string;
};

export const PRESETS: readonly Preset[] = [
  {
    id: "openai",
    name: "OpenAI",
    baseUrl: "https://api.openai.com/v1",
    api: "responses",
    needsKey: true,
    hint: "Make a key at platform.openai.com/api-keys.",
  },
  {
    id: "anthropic",
    name: "Anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    api: "anthropic",
    needsKey: true,
    hint: "Make a key in the Claude Console, under API keys.",
  },
  {
    id: "google",
    name: "Google",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    api: "google",
    needsKey: true,
    hint: "Make a Gemini API key at aistudio.google.com/apikey.",
  },
  {
    id: "azure",
    name: "Azure OpenAI",
    baseUrl: "",
    needsKey: true,
    examples: { baseUrl: "https://your-resource.openai.azure.com", defaultModel: "Your deployment’s name" },
    hint: "Copy the endpoint and a key from your resource in the Azure portal. As the model, give a deployment’s name.",
  },
  {
    id: "openrouter",
    name: "OpenRouter",
    baseUrl: "https://openrouter.ai/api/v1",
    api: "chat",
    needsKey: true,
    hint: "One key for the models of many makers. Make it at openrouter.ai/keys.",
  },
  {
    id: "ollama",
    name: "Ollama",
    baseUrl: "http://127.0.0.1:11434/v1",
    api: "chat",
    needsKey: false,
    hint: "Start Ollama, and get a model with “ollama pull”.",
  },
  {
    id: "lmstudio",
    name: "LM Studio",
    baseUrl: "http://127.0.0.1:1234/v1",
    api: "chat",
    needsKey: false,
    hint: "Start the server in LM Studio’s Developer tab.",
  },
  {
    id: "llamacpp",
    name: "llama.cpp",
    baseUrl: "http://127.0.0.1:8080/v1",
    api: "chat",
    needsKey: false,
    hint: "Start it with “llama-server -m model.gguf --jinja”.",
  },
  {
    id: "vllm",
    name: "vLLM",
    baseUrl: "http://127.0.0.1:8000/v1",
    api: "chat",
    needsKey: false,
    hint: "For tools, start “vllm serve” with --enable-auto-tool-choice and a --tool-call-parser.",
  },
  {
    id: "other",
    name: "Other",
    baseUrl: "",
    needsKey: false,
    hint: "Any server that speaks OpenAI’s Chat Completions API. Its address usually ends in /v1.",
  },
];
