// Google's Gemini API, with a model that signs its calls.
import { isToolName, type StandIn } from "./stand-in.ts";

type Part = {
  text?: string;
  thoughtSignature?: string;
  functionCall?: { name: string };
  functionResponse?: { name: string };
};
type GenerateBody = {
  contents: { role: string; parts: Part[] }[];
  tools?: { functionDeclarations: { name: string }[] }[];
  generationConfig?: {
    thinkingConfig?: { thinkingBudget?: number; thinkingLevel?: string; includeThoughts?: boolean };
  };
};

const isSignature = (text = "") => /^(google-secret-\d+|skip_thought_signature_validator)$/.test(text);
const namesOf = (parts: Part[], kind: "functionCall" | "functionResponse") =>
  parts.flatMap((part) => part[kind]?.name ?? []);

export const google: StandIn<GenerateBody> = {
  route: /^\/v1\/models\/[\w.-]+:streamGenerateContent\?alt=sse$/,
  model: "gemini-3-pro-preview",
  keyIn: (headers) => headers["x-goog-api-key"],
  listing: {
    models: [
      { name: "models/aqa", supportedGenerationMethods: ["generateAnswer"] },
      {
        name: "models/gemini-3-pro-preview",
        inputTokenLimit: 1_048_576,
        supportedGenerationMethods: ["generateContent"],
      },
    ],
  },
  error: (message) => ({ error: { code: 503, status: "UNAVAILABLE", message } }),

  fault({ contents, tools = [], generationConfig }) {
    const { thinkingBudget, thinkingLevel, includeThoughts } = generationConfig?.thinkingConfig ?? {};
    if (thinkingBudget !== undefined && thinkingLevel) return "a budget and a level exclude each other";
    if (thinkingBudget === 0 && includeThoughts) return "there is nothing to include";
    const declared = tools.flatMap((tool) => tool.functionDeclarations);
    if (!declared.every(({ name }) => isToolName(name))) return "a tool's name is invalid";
    if (contents.at(-1)?.role !== "user") return "the last turn must be the user's";
    let open: string[] = [];
    for (const [n, { role, parts }] of contents.entries()) {
      if (role !== (n % 2 ? "model" : "user")) return "the roles are out of turn";
      if (parts.length === 0 || parts.some((part) => part.text === "" && !part.thoughtSignature))
        return "a part is empty";
      if (namesOf(parts, "functionResponse").join() !== open.join()) return "calls and responses do not match";
      open = namesOf(parts, "functionCall");
      const first = parts.find((part) => part.functionCall);
      if (first && !isSignature(first.thoughtSignature)) return "a step's first call is not signed";
    }
  },

  events({ reasoning = [], text = [], calls = [] }, { generationConfig }, serial) {
    const thoughtSignature = `google-secret-${serial}`;
    const thoughts = generationConfig?.thinkingConfig?.includeThoughts ? reasoning : [];
    const parts = [
      ...thoughts.map((piece) => ({ text: piece, thought: true })),
      ...text.map((piece) => ({ text: piece })),
      ...calls.map(([name, args], n) => ({ functionCall: { name, args }, ...(n === 0 && { thoughtSignature }) })),
    ];
    const last = { content: { role: "model", parts: [{ text: "", ...(calls.length === 0 && { thoughtSignature }) }] } };
    return [
      ...parts.map((part) => ({ candidates: [{ content: { role: "model", parts: [part] } }] })),
      {
        candidates: [{ ...last, finishReason: "STOP" }],
        usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5 },
      },
    ];
  },
};
