// How much of a message's attachments the model gets, and how it reaches the rest.
import { rmSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { type Agent, openAgent } from "../../lib/library/index.ts";
import { pdfOf } from "../chats/samples.ts";
import { docxOf, heading, paragraph } from "../files/samples.ts";
import { newDataDir } from "../support/database.ts";
import { call, refuse, type Step, say, startModelServer } from "../support/model-server.ts";

const SMALL = ["small", "plain"].map((id) => ({ id, context_length: 8000 }));
const server = await startModelServer({ models: [{ id: "main" }, { id: "blind" }, ...SMALL] });
const dataDir = await newDataDir();
const env = { ...server.env, SAYWHEN_MCP_CONFIG: undefined };
let agent: Agent | undefined;
afterAll(async () => {
  await agent?.close();
  await server.close();
  rmSync(dataDir, { recursive: true });
});

async function chatWith(id: string, options = {}) {
  await agent?.close();
  agent = await openAgent({ dataDir, env, builtIns: ["read_file", "run_sql"], ...options });
  return agent.chat(id);
}

async function send(files: Record<string, string | Uint8Array>, options = {}, ...steps: Step[]) {
  const script = server.script(...steps);
  const chat = await chatWith(script.tag, options);
  const attached = Object.entries(files).map(([name, content]) => new File([content], name));
  const result = await chat.prompt(script.tag, { files: attached });
  const [{ parts }] = await chat.messages();
  const notes = parts.flatMap((part) => (part.type === "file" ? [part.providerMetadata?.saywhen?.note] : []));
  const sent = (index = 0) => script.requests[index].texts("user")[0];
  const pictures = (index = 0) => JSON.stringify(script.requests[index].body).split("data:image/jpeg").length - 1;
  return { chat, script, result, notes, sent, pictures };
}

const words = (name: string, tokens: number) => `${name} starts. ${"Calm. ".repeat((tokens * 4) / 6)}${name} ends.`;
const table = (rows: number) => `boat,trips\n${Array.from({ length: rows }, (_, n) => `b${n + 1},${n}\n`).join("")}`;
const IN_PARTS = "Too long to send whole: the model reads it in parts.";

test("attachments go whole while they fit, in 25,000 tokens or a quarter of the window", async () => {
  const files = { "a.txt": words("A", 20_000), "b.txt": words("B", 6000), "c.txt": words("C", 1500) };
  const unknown = await send(files);
  expect(unknown.sent().match(/\w ends/g)).toEqual(["A ends", "C ends"]);
  expect(unknown.notes).toEqual([undefined, IN_PARTS, undefined]);
  const small = await send(files, { model: "small" });
  expect(small.sent().match(/\w ends/g)).toEqual(["C ends"]);

  // The decision outlasts a change of the model.
  await (await chatWith(small.chat.id)).prompt("More");
  expect([small.script.requests[1].body.model, small.sent(1)]).toEqual(["main", small.sent()]);
});

test("a long document's outline leads to its sections, in parts that fit the window", async () => {
  const docx = docxOf(["Ebb", "Slack", "Flood"].map((name) => heading(name) + paragraph(words(name, 3000))).join(""));
  const readSlack: Step = (request) => {
    const offset = Number(/# Slack \(offset (\d+)\)/.exec(request.prompt)![1]);
    return call(["read_file", { name: "tides.docx", offset }])(request);
  };
  const { script, sent } = await send({ "tides.docx": docx }, { model: "small" }, readSlack);
  expect(sent()).not.toContain("Ebb ends");
  const [part] = script.requests[1].texts("tool");
  expect(part).toMatch(/^# Slack\n\nSlack starts.*Read on with offset/s);
  expect(part.length).toBeLessThan(8100);
});

test("a table of 200 rows goes whole, and one of 201 as its columns and first rows, if SQL can reach it", async () => {
  const { sent, notes } = await send({ "short.csv": table(200), "long.csv": table(201) });
  const [short, long] = sent().split("</file>");
  expect([short.includes("b200,"), long.includes("b200")]).toEqual([true, false]);
  expect(long).toMatch(/"long.csv" in run_sql: 201 rows.*"trips".*\["b1",0\]/s);
  expect(notes).toEqual([undefined, expect.stringContaining("A large table")]);
  expect((await send({ "long.csv": table(201) }, { builtIns: ["read_file"] })).sent()).toContain("b201,");
});

test.each([
  ["the program offers no tools", { model: "small", builtIns: [] }, []],
  ["the model takes none", { model: "plain" }, [refuse(400, "This model does not support tools")]],
])("if %s, it gets what fits, and the person is told", async (_, options, steps) => {
  const { script, sent, result } = await send({ "long.csv": table(5000) }, options, ...steps);
  const last = sent(script.requests.length - 1);
  expect(last).toMatch(/Only the start.*\nb800,799\n/s);
  expect(last.length).toBeLessThan(8400);
  expect(result.warnings).toEqual([expect.stringContaining("only the start of “long.csv”")]);
});

const SCAN = pdfOf(["Cover", ...Array(12).fill("")]);

test("ten scanned pages go as pictures, and the model can ask for the others", async () => {
  const { script, sent, pictures } = await send(
    { "scan.pdf": SCAN },
    {},
    call(["read_file", { name: "scan.pdf", page: 12 }]),
  );
  expect(sent()).toMatch(/Cover.*\[Page 2 of "scan.pdf"\].*\[Page 11 of "scan.pdf"\]/s);
  expect([pictures(), pictures(1)]).toEqual([10, 12]);
  expect(script.requests[1].texts("tool")[0]).toMatch(/Page 12 is.*Page 13 is.*last page/s);
});

test("a small window gets fewer, and of a model that does not see, the person is told", async () => {
  const scan = { "scan.pdf": pdfOf(["", "", ""]) };
  const small = await send(scan, { model: "small" });
  expect([small.pictures(), small.notes]).toEqual([1, [expect.stringContaining("only some of the scanned pages")]]);
  const { result } = await send(
    scan,
    { model: "blind" },
    refuse(400, "This model does not support image input"),
    say("?"),
  );
  expect(result.warnings).toEqual([expect.stringContaining("could not read the scanned pages of “scan.pdf”")]);
});
