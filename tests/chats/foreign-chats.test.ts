// What is read from another app's chat, before any of it is stored.
import { expect, test } from "vitest";
import { readChatGpt } from "../../lib/chats/import/chatgpt.ts";
import { readClaude } from "../../lib/chats/import/claude.ts";
import type { ForeignChat } from "../../lib/chats/import/foreign-chat.ts";
import { LEFT_OUT, type LeaveOut } from "../../lib/chats/import/imported-chat.ts";
import { chatGptChat, claudeChat } from "./samples.ts";

function read(reader: (leaveOut: LeaveOut) => ForeignChat) {
  const leftOut: string[] = [];
  const { messages } = reader((what) => leftOut.push(what));
  return { texts: messages.flatMap(({ answers = [] }) => answers.map(({ text }) => text)), leftOut };
}
const fromChatGpt = (nodes: Parameters<typeof chatGptChat>[2]) =>
  read((leaveOut) => readChatGpt(chatGptChat("c", "", nodes), async () => undefined, leaveOut));

const marker = (...fields: string[]) => `\ue200${fields.join("\ue202")}\ue201`;
const CITE = marker("cite", "turn0search1");
const page = (name: string) => ({ title: name, url: `https://${name}.test/` });
const link = (name: string) => `[${name}](https://${name}.test/)`;

test.each([
  [
    "a citation by position",
    "Long【6†source】.",
    { citations: [{ start_ix: 4, metadata: page("a") }] },
    `Long (${link("a")}).`,
    [],
  ],
  [
    "a position after emoji, beside a marker without a source",
    "😀😀【1†x】 b【2†x】",
    { citations: [{ start_ix: 9, metadata: page("b") }] },
    `😀😀 b (${link("b")})`,
    [LEFT_OUT.sources],
  ],
  [
    "a group of pages without alt, and a footnote",
    `Long. ${CITE}`,
    {
      content_references: [
        { matched_text: CITE, alt: null, items: [{ ...page("a"), supporting_websites: [page("b")] }] },
        { matched_text: " ", alt: "", sources: [page("a"), page("c")] },
      ],
    },
    `Long. (${link("a")}, ${link("b")})\n\nSources: ${link("c")}`,
    [],
  ],
  [
    "a title and an address that would end the link, and a script",
    "A【1†x】【2†x】",
    {
      citations: [
        { metadata: { title: "a](b", url: "https://a.test/x_(y)" } },
        { metadata: { url: "javascript:alert(1)" } },
      ],
    },
    "A ([a\\](b](https://a.test/x_%28y%29))",
    [LEFT_OUT.sources],
  ],
  ["a cited file", `See${CITE}`, { content_references: [{ matched_text: CITE, name: "n.pdf" }] }, "See (n.pdf)", []],
  ["a place without alt", `To ${marker("entity", '["city","Porto","in Portugal"]')}!`, {}, "To Porto!", []],
  ["a link", `At ${marker("url", "a", "https://a.test/")}.`, {}, `At ${link("a")}.`, []],
  ["a widget", `Rain.${marker("forecast", "turn0forecast0")}`, {}, "Rain.", [LEFT_OUT.otherContent]],
  [
    "a file that its code made",
    "[Get it](sandbox:/mnt/data/a.csv)",
    {},
    "[Get it](sandbox:/mnt/data/a.csv)",
    [LEFT_OUT.madeFiles],
  ],
])("ChatGPT: %s", (_, text, metadata, shown, leftOut) => {
  expect(fromChatGpt([["a", "root", "assistant", text, { metadata }]])).toEqual({ texts: [shown], leftOut });
});

const canvas = (
  id: string,
  parent: string,
  action: string,
  call: object,
): Parameters<typeof chatGptChat>[2][number] => [
  id,
  parent,
  "assistant",
  JSON.stringify(call),
  { recipient: `canmore.${action}_textdoc` },
];
const edit = (pattern: string, replacement: string, multiple = false) => ({
  updates: [{ pattern, replacement, multiple }],
});

test("ChatGPT: each edit of a canvas meets the text of its own branch", () => {
  expect(
    fromChatGpt([
      canvas("late", "whole", "update", edit("(\\w+) = 2", "\\1 = $2", true)),
      canvas("new", "root", "create", { type: "code/python", content: "a = 1" }),
      ["ok", "new", "tool", "Created.", { author: { role: "tool", name: "canmore.create_textdoc" } }],
      canvas("whole", "ok", "update", edit(".*", 'b = 2\nc = 2 # "\\1"')),
      canvas("other", "ok", "update", edit("1", "one")),
    ]),
  ).toEqual({
    texts: ['b = $2\nc = $2 # "\\1"', "a = 1", 'b = 2\nc = 2 # "\\1"', "a = one"].map(
      (code) => `\`\`\`python\n${code}\n\`\`\``,
    ),
    leftOut: [],
  });
});

test.each(["absent", "(", "(a+)+$"])(
  "ChatGPT: an edit with the pattern %s is reported, and its words are kept",
  (pattern) => {
    const { texts, leftOut } = fromChatGpt([
      canvas("new", "root", "create", { type: "document", content: `${"a".repeat(60)}!` }),
      canvas("edit", "new", "update", edit(pattern, "New words")),
    ]);
    expect([texts[1], leftOut]).toEqual([expect.stringContaining("New words"), [LEFT_OUT.edits]]);
  },
);

test("Claude: an artifact is shown as each message left it, and sources are kept", () => {
  const call = (input: object) => ({ type: "tool_use", name: "artifacts", input: { id: "sum", ...input } });
  const cited = { type: "text", text: "Done.", citations: [{ details: { url: "https://a.test/" } }] };
  const chat = claudeChat("c", "", [
    { text: "Add" },
    { content: [call({ language: "js", content: "1 + 2" })] },
    { text: "More" },
    {
      content: [
        call({ old_str: "1", new_str: "$&" }),
        call({ old_str: "2", new_str: "4" }),
        call({ old_str: "9" }),
        cited,
      ],
    },
  ]);
  expect(read((leaveOut) => readClaude(chat, leaveOut))).toEqual({
    texts: ["```js\n1 + 2\n```", "```js\n$& + 4\n```", "Done.\n\nSources: [a.test](https://a.test/)"],
    leftOut: [LEFT_OUT.edits],
  });
});
