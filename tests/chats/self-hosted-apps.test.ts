// Importing from Open WebUI and LibreChat.
import { randomUUID as newId } from "node:crypto";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { LEFT_OUT } from "../../lib/chats/import/imported-chat.ts";
import { partsOfContent } from "../../lib/chats/import/open-webui-answer.ts";
import { loadAlternatives, loadChat } from "../../lib/db/chat-rows.ts";
import { PNG } from "./samples.ts";
import { useChats } from "./support.ts";

const world = useChats("embedded");

async function imported(file: string | object, user = newId()) {
  const report = await world.import(user, file);
  const lists = await Promise.all([world.chats.list(user), world.chats.list(user, { archived: true })]);
  const [chat] = lists.flatMap(({ chats }) => chats);
  const messages = await world.messages(chat!.id);
  const said = messages.map(({ parts }) =>
    parts.flatMap((part) => {
      if (part.type === "file") return `file ${part.filename} ${part.mediaType}`;
      return "text" in part ? `${part.type} ${part.text}` : [];
    }),
  );
  const leftOut = Object.fromEntries(report.leftOut.map(({ what, count }) => [what, count]));
  return { user, report, chat: chat!, messages, said, leftOut };
}

const details = (type: string, inside: string) =>
  `<details type="${type}" done="true" duration="2">\n<summary>Done</summary>\n${inside}\n</details>\n`;

const webUiChat = (messages: Record<string, object>, currentId: string) => ({
  id: "",
  title: "Tides",
  params: { system: "Be brief." },
  timestamp: 1_700_000_000_000,
  history: { currentId, messages },
});
const TIDES = {
  q: {
    parentId: null,
    role: "user",
    content: "When is high water?",
    timestamp: 1_700_000_000,
    files: [
      { type: "image", url: `data:image/png;base64,${Buffer.from(PNG).toString("base64")}` },
      { type: "file", name: "almanac.txt", file: { data: { content: "06:14" } } },
      { type: "file", name: "chart.pdf", url: "/api/v1/files/1" },
    ],
  },
  a: {
    parentId: "q",
    role: "assistant",
    model: "qwen",
    content: `${details("reasoning", "&gt; Is 6 &lt; 7?\n&gt; Yes.")}${details("tool_calls", "")}At 06:14 [1].`,
    sources: [{ metadata: [{ source: "https://tides.test/", title: "Tables" }, { source: "almanac.txt" }] }],
    timestamp: 1_700_000_005,
    done: true,
  },
  b: { parentId: "q", role: "assistant", content: "", error: { content: "The model is loading." } },
};

test("Open WebUI's branches, reasoning, files, dates, pin and archive are kept, and the rest is reported", async () => {
  const entry = { id: "one", chat: webUiChat(TIDES, "a"), updated_at: 1_700_000_009, pinned: true, archived: true };
  const { chat, said, messages, leftOut } = await imported([{ ...entry, meta: { tags: ["sea"] } }]);
  expect(chat).toMatchObject({ title: "Tides", pinned: true, archived: true, updatedAt: 1_700_000_009_000 });
  expect(said).toEqual([
    [
      "file image image/png",
      "file almanac.txt text/plain",
      "text [The attachment “chart.pdf” was not imported.]\n",
      "text When is high water?",
    ],
    ["reasoning Is 6 < 7?\nYes.", "text At 06:14 [1].\n\nSources: [Tables](https://tides.test/)"],
  ]);
  expect(messages[1]!.metadata).toMatchObject({ status: "completed", model: "qwen" });
  expect((await loadAlternatives(world.database, chat.id)).flat().sort()).toEqual(["a", "b"]);
  expect((await loadChat(world.database, chat.id))!.options.instructions).toBe("Be brief.");
  const { tools, missingFile, passages, labels } = LEFT_OUT;
  expect(leftOut).toEqual({ [tools]: 1, [missingFile]: 1, [passages]: 1, [labels]: 1 });
});

test("a bare chat of Open WebUI keeps an answer's error, and a later export adds to it", async () => {
  const { user, messages } = await imported(webUiChat(TIDES, "b"));
  expect(messages[1]!.metadata).toMatchObject({ status: "failed", error: "The model is loading." });
  const output = [
    { type: "reasoning", summary: [], content: [{ type: "output_text", text: "Six hours on." }] },
    { type: "function_call", call_id: "c" },
    { type: "function_call_output", call_id: "c" },
    { type: "message", content: [{ type: "output_text", text: "At 12:" }] },
  ];
  const later = {
    q2: { parentId: "a", role: "user", content: "And low?" },
    ...TIDES,
    a2: { parentId: "q2", role: "assistant", content: "", output, done: false },
  };
  const again = await imported([{ ...webUiChat(later, "a2"), title: "Renamed" }], user);
  expect(again.report).toMatchObject({ added: 0, updated: 1 });
  expect(again.said.at(-1)).toEqual(["reasoning Six hours on.", "text At 12:"]);
  expect(again.messages.at(-1)!.metadata).toMatchObject({ error: expect.stringContaining("not finished") });
});

test("Open WebUI's marks inside a code block stay code, and reasoning that was cut off stays reasoning", () => {
  const code = `\`\`\`html\n${details("reasoning", "> Shown.")}\`\`\``;
  const cut = '<details type="reasoning" done="false">\n<summary>Thinking…</summary>\n> Half\n> of it';
  expect(partsOfContent(`${code}\n${cut}`, () => {})).toEqual([
    { kind: "text", text: code },
    { kind: "reasoning", text: "Half\nof it" },
  ]);
});

test("reasoning in a model's own tags is kept apart, but only at the start of an answer", () => {
  expect(partsOfContent("<think>\nHm.\n</think>\n\nWrite <think>so</think>.", () => {})).toEqual([
    { kind: "reasoning", text: "Hm." },
    { kind: "text", text: "Write <think>so</think>." },
  ]);
});

const ROOT = "00000000-0000-0000-0000-000000000000";
const FERRY = [
  { messageId: "q", parentMessageId: ROOT, isCreatedByUser: true, text: "Ferry?", createdAt: "2025-05-01T10:00:00Z" },
  { messageId: "a", parentMessageId: "q", text: ":::thinking\nHm.\n:::\nAt nine.", createdAt: "2025-05-01T10:00:05Z" },
  {
    messageId: "b",
    parentMessageId: "q",
    text: "",
    model: "gpt-5",
    createdAt: "2025-05-01T10:01:00Z",
    content: [
      { type: "think", think: "Look it up." },
      { type: "tool_call", tool_call: { name: "web_search" } },
      { type: "text", text: { value: "At ten.\\ue202turn0search0\ue202turn3search9" } },
      { type: "text", text: ':::artifact{identifier="t" type="text/html"}\n```html\n<b>10</b>\n```\n:::' },
    ],
    attachments: [{ web_search: { turn: 0, organic: [{ link: "https://ferry.test/", title: "Times" }] } }],
  },
];
const libreChat = (more: object) => ({ conversationId: "c", title: "Ferry", ...more });
const nested = [{ ...FERRY[0], children: FERRY.slice(1).map((message) => ({ ...message, children: [] })) }];

test.each([
  ["flat", libreChat({ messages: FERRY })],
  ["nested", libreChat({ messages: nested })],
  ["as a tree", libreChat({ messagesTree: nested })],
  ["zipped", zipSync({ "chats/Ferry.json": strToU8(JSON.stringify(libreChat({ messages: FERRY }))) })],
])("LibreChat's export, %s, keeps its branches, reasoning, citations and dates", async (_, file) => {
  const { user, chat, said, leftOut } = await imported(file);
  expect(chat).toMatchObject({ title: "Ferry", updatedAt: Date.parse("2025-05-01T10:01:00Z") });
  expect(said).toEqual([
    ["text Ferry?"],
    ["reasoning Look it up.", "text At ten. ([Times](https://ferry.test/))\n\n```html\n<b>10</b>\n```"],
  ]);
  expect(await loadAlternatives(world.database, chat.id)).toEqual([["a", "b"]]);
  expect(leftOut).toEqual({ [LEFT_OUT.tools]: 1, [LEFT_OUT.sources]: 1 });
  expect(await world.import(user, file)).toMatchObject({ added: 0, unchanged: 1 });
});

test("an older answer of LibreChat has its reasoning apart, and its instructions come along", async () => {
  const { chat, said } = await imported(libreChat({ messages: FERRY.slice(0, 2), options: { promptPrefix: "Ahoy." } }));
  expect(said[1]).toEqual(["reasoning Hm.", "text At nine."]);
  expect((await loadChat(world.database, chat.id))!.options.instructions).toBe("Ahoy.");
});

test("a long chat of LibreChat is read, although each message is inside the one before", async () => {
  const openings = Array.from({ length: 600 }, (_, number) => {
    const message = { messageId: `m${number}`, isCreatedByUser: number % 2 === 0, text: `No. ${number}` };
    return `${JSON.stringify(message).slice(0, -1)},"children":[`;
  });
  const { said } = await imported(`{"conversationId":"long","messagesTree":[${openings.join("")}${"]}".repeat(601)}`);
  expect([said.length, said.at(-1)]).toEqual([600, ["text No. 599"]]);
});
