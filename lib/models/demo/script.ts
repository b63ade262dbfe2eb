// What the demo model says, as a pure function of the request.
import type { LanguageModelV4Message, LanguageModelV4Prompt } from "@ai-sdk/provider";
import type { ModelCall, StepRequest } from "../model.ts";
import { CONNECT, MARKDOWN, MENU, STOPPED, STORY } from "./texts.ts";

export type Reply = { reasoning?: string; text: string; calls?: ModelCall[]; wordMs?: number };

const REMINDER = /<system-reminder>.*?<\/system-reminder>/s;
const CONTINUE = /^\W*(please )?(continue|go on)\b/i;
const wait = (seconds: number): ModelCall => ({ tool: "demo_wait", input: { seconds } });

const SCENES: [keyword: RegExp, reply: Reply][] = [
  [/\bslow/i, { reasoning: "A slow answer is wanted. I will take my time.", text: STORY, wordMs: 120 }],
  [
    /\bapprov/i,
    {
      text: "The demo model would like to send a pretend message. Nothing happens until you approve or deny it.",
      calls: [{ tool: "demo_send", input: { to: "kitchen@example.com", text: "More pepper for table four, please." } }],
    },
  ],
  [
    /\btool/i,
    {
      text: "The demo model is making three calls, and the first takes 30 seconds. Press **Stop** to see what becomes of each.",
      calls: [wait(30), wait(2), wait(1)],
    },
  ],
  [
    /\bquestion/i,
    {
      text: "The demo model has a question. It will wait, even through a restart.",
      calls: [{ tool: "ask_user", input: { question: "How much pepper?", options: ["A little", "A lot", "None"] } }],
    },
  ],
  [/\bmarkdown/i, { text: MARKDOWN }],
];

function textOf(message: LanguageModelV4Message | undefined): string {
  if (!message || message.role === "system") return message?.content ?? "";
  return message.content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

const wordsOf = (message: LanguageModelV4Message | undefined): string => textOf(message).replace(REMINDER, "").trim();
const sceneFor = (words: string): Reply => SCENES.find(([keyword]) => keyword.test(words))?.[1] ?? { text: MENU };

function titleOrSummary(prompt: LanguageModelV4Prompt): string | undefined {
  const task = /title|summar/i.exec(prompt[0]?.role === "system" ? prompt[0].content : "")?.[0].toLowerCase();
  if (task === "summar") return "The user tried out Saywhen with the scripted demo model.";
  if (task !== "title") return undefined;
  const opening = /^(?:User: )?(.*)/.exec(wordsOf(prompt.at(-1)))?.[1] ?? "";
  return opening.split(/\s+/, 6).join(" ") || "Demo";
}

/** The rest of the scene that was last asked for. */
function continuation(prompt: LanguageModelV4Prompt): Reply {
  const asked = prompt.findLastIndex((message) => message.role === "user" && !CONTINUE.test(wordsOf(message)));
  const scene = sceneFor(wordsOf(prompt[asked]));
  if (scene.calls) return scene;
  let rest = scene.text;
  for (const message of prompt.slice(asked + 1)) {
    if (message.role !== "assistant") continue;
    const said = textOf(message).replace(STOPPED, "").trim();
    if (rest.startsWith(said)) rest = rest.slice(said.length).trimStart();
  }
  return { text: rest || `That was all of it. ${CONNECT}`, wordMs: scene.wordMs };
}

function afterCalls({ content }: Extract<LanguageModelV4Message, { role: "tool" }>): Reply {
  const lines = content
    .filter((part) => part.type === "tool-result")
    .map(({ toolName, output }) => {
      const result = "value" in output ? output.value : (output.reason ?? "It was denied.");
      return `- \`${toolName}\`: ${(typeof result === "string" ? result : JSON.stringify(result)).replace(/\s+/g, " ")}`;
    });
  return { text: `This is what the demo model was told:\n\n${lines.join("\n")}\n\n${CONNECT}` };
}

export function replyTo({ prompt, tools }: Pick<StepRequest, "prompt" | "tools">): Reply {
  const chore = tools.length === 0 ? titleOrSummary(prompt) : undefined;
  if (chore) return { text: chore, wordMs: 0 };
  const last = prompt.at(-1);
  if (last?.role === "tool") return afterCalls(last);

  const reply = CONTINUE.test(wordsOf(last)) ? continuation(prompt) : sceneFor(wordsOf(last));
  const missing = reply.calls?.find((call) => !tools.some((tool) => tool.name === call.tool));
  if (missing) return { text: `The demo model needs the tool \`${missing.tool}\` for that, and was not given it.` };
  return REMINDER.test(textOf(last)) ? { ...reply, text: `${STOPPED}\n\n${reply.text}` } : reply;
}
