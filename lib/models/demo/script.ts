// What the demo model says, as a pure function of the request.
import { isDeepStrictEqual } from "node:util";
import type { LanguageModelV4Message, LanguageModelV4Prompt } from "@ai-sdk/provider";
import type { ModelCall, StepRequest } from "../model.ts";
import type { Reply, Scene } from "./scene.ts";
import { analyst } from "./scenes/analyst.ts";
import { basics } from "./scenes/basics.ts";
import { sources } from "./scenes/sources.ts";
import { subAgents, subAgentTasks } from "./scenes/sub-agents.ts";
import { undo } from "./scenes/undo.ts";
import { writer } from "./scenes/writer.ts";
import { CONNECT, menuOf, STOPPED } from "./texts.ts";

/** The first whose keyword is in the message plays. */
const SCENES: Scene[] = [...basics, analyst, writer, undo, sources, subAgents];
const MENU: Omit<Scene, "keyword" | "menu"> = { ending: () => ({ text: menuOf(SCENES.map(({ menu }) => menu)) }) };

const REMINDER = /<system-reminder>.*?<\/system-reminder>/s;
const CONTINUE = /^\W*(please )?(continue|go on)\b/i;

type Message = LanguageModelV4Message;

function textsOf(message: Message | undefined): string[] {
  if (!message || message.role === "system") return [message?.content ?? ""];
  return message.content.flatMap((part) => (part.type === "text" ? part.text : []));
}

const textOf = (message: Message | undefined): string => textsOf(message).join("");

/** What the person typed comes last, after any notes and files. */
const wordsOf = (message: Message | undefined): string => textsOf(message).at(-1)?.trim() ?? "";

function titleOrSummary(prompt: LanguageModelV4Prompt): string | undefined {
  const task = /title|summar/i.exec(prompt[0]?.role === "system" ? prompt[0].content : "")?.[0].toLowerCase();
  if (task === "summar") return "The user tried out Saywhen with the scripted demo model.";
  if (task !== "title") return undefined;
  const opening = /^(?:User: )?(.*)/.exec(wordsOf(prompt.at(-1)))?.[1] ?? "";
  return opening.split(/\s+/, 6).join(" ") || "Demo";
}

/** What this call returned, if it was made in these messages and succeeded. */
function resultOf({ tool, input }: ModelCall, messages: Message[]): string | undefined {
  const parts = messages.flatMap((message) =>
    message.role === "assistant" || message.role === "tool" ? [...message.content] : [],
  );
  const ids = parts.flatMap((part) =>
    part.type === "tool-call" && part.toolName === tool && isDeepStrictEqual(part.input, input) ? part.toolCallId : [],
  );
  for (const part of parts) {
    if (part.type === "tool-result" && ids.includes(part.toolCallId) && part.output.type === "text")
      return part.output.value;
  }
}

function listResults({ content }: Extract<Message, { role: "tool" }>): Reply {
  const lines = content
    .filter((part) => part.type === "tool-result")
    .map(({ toolName, output }) => {
      const result = "value" in output ? output.value : (output.reason ?? "It was denied.");
      return `- \`${toolName}\`: ${(typeof result === "string" ? result : JSON.stringify(result)).replace(/\s+/g, " ")}`;
    });
  return { text: `This is what the demo model was told:\n\n${lines.join("\n")}\n\n${CONNECT}` };
}

/** Without what these messages have said of it already. */
function restOf(reply: Reply, messages: Message[]): Reply {
  let rest = reply.text;
  for (const message of messages) {
    if (message.role !== "assistant") continue;
    const said = textOf(message).replace(STOPPED, "").trim();
    if (rest.startsWith(said)) rest = rest.slice(said.length).trimStart();
  }
  return rest && rest === reply.text ? reply : { text: rest || `That was all of it. ${CONNECT}`, wordMs: reply.wordMs };
}

/** What comes next in the scene that was last asked for. */
function nextReply(prompt: LanguageModelV4Prompt): Reply {
  const asked = prompt.findLastIndex((message) => message.role === "user" && !CONTINUE.test(wordsOf(message)));
  const since = prompt.slice(asked + 1);
  const {
    samples = [],
    steps = [],
    ending,
  } = [...subAgentTasks, ...SCENES].find(({ keyword }) => keyword.test(wordsOf(prompt[asked]))) ?? MENU;
  const last = since.at(-1);
  const failed =
    last?.role === "tool" && last.content.some((part) => part.type === "tool-result" && part.output.type !== "text");
  if (last?.role === "tool" && (failed || !ending)) return listResults(last);

  const lacking = samples.filter(({ name }) => !textOf(prompt[asked]).includes(JSON.stringify(name)));
  const setUp = {
    text: "First, something to work on.",
    calls: lacking.map((input) => ({ tool: "write_file", input })),
    wordMs: 0,
  };
  for (const step of [setUp, ...steps]) {
    const calls = step.calls.filter((call) => resultOf(call, since) === undefined);
    if (calls.length > 0) return { ...step, calls };
  }
  const results = steps.flatMap(({ calls }) => calls.map((call) => resultOf(call, since) ?? ""));
  return restOf(ending?.(results) ?? { text: "" }, since);
}

export function replyTo({ prompt, tools }: Pick<StepRequest, "prompt" | "tools">): Reply {
  const chore = tools.length === 0 ? titleOrSummary(prompt) : undefined;
  if (chore) return { text: chore, wordMs: 0 };
  const reply = nextReply(prompt);
  const missing = reply.calls?.find((call) => !tools.some((tool) => tool.name === call.tool));
  if (missing) return { text: `The demo model needs the tool \`${missing.tool}\` for that, and was not given it.` };
  return REMINDER.test(textOf(prompt.at(-1))) ? { ...reply, text: `${STOPPED}\n\n${reply.text}` } : reply;
}
