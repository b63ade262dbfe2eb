// Makes tests/fixtures/dump-<version>.jsonl and what its chats looked like: `npx tsx tests/db/make-dump.ts`.
// A released version's dump is never made again. A release that stores something new adds its own.
// Until then, the argument `next` makes the dump of what is not released yet.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { writeBackup } from "../../lib/db/backup.ts";
import { openDriver } from "../../lib/db/open-database.ts";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { pollFor } from "../../lib/util/poll-for.ts";
import { dataUrl, PNG, pdfOf, tripChat } from "../chats/samples.ts";
import { labTool, openMcpLab } from "../support/mcp-lab.ts";
import { breakOff, call, hang, overflow, type Step, say, startModelServer } from "../support/model-server.ts";
import { startPostgres } from "../support/postgres.ts";
import {
  AWKWARD,
  apiOf,
  NOTES,
  openWithAccounts,
  PROVIDER_KEY,
  personNamed,
  read,
  signIn,
  typed,
} from "./dump-support.ts";

const [server, model, lab] = [await startPostgres(), await startModelServer(), openMcpLab()];
const databaseUrl = await server.newDatabase();
const parts = await openWithAccounts({ ...model.env, DATABASE_URL: databaseUrl, SAYWHEN_MCP_CONFIG: lab.configFile });
const { accounts, agent, chats } = parts;
const admin = await accounts.people.signUp(personNamed("admin"));
const member = await accounts.people.add(personNamed("member"));
const { key: apiKey } = await accounts.keys.create(member.id, "Terminal");
const owners = new Map<string, string>();

/** Its title is given, so that the task model is asked for summaries alone. */
async function newChat(id: string, userId = admin.id) {
  owners.set(id, userId);
  await chats.change(userId, id, { title: `The ${id} chat`, pinned: id === "branches" });
  const commands = agent.chat(id, userId);
  const begin = (text: string, steps: Step[], prompt = {}, options = {}) => {
    model.untagged.add(...steps);
    return commands.prompt({ ...typed(text), ...prompt }, options);
  };
  return { ...commands, begin, send: (text: string, ...steps: Step[]) => read(begin(text, steps)) };
}

async function branchesAndFiles() {
  const chat = await newChat("branches");
  const thinksAndSays: Step = (request) => {
    request.reasoning("Thinking it over.");
    say(`Kept: ${AWKWARD}`)(request);
  };
  const files = Object.entries({ "notes.txt": NOTES, "dot.png": PNG, "paper.pdf": pdfOf(["Page one"]) });
  const attached = files.map(([filename, bytes]) => ({ type: "file", url: dataUrl(bytes), filename }));
  const message = { parts: [{ type: "text", text: `Keep this: ${AWKWARD}` }, ...attached] };
  await read(chat.begin("", [thinksAndSays], { message }));
  await read(chat.begin("Name a colour.", [say("Vermilion.")], { runId: "first-colour" }));
  await read(chat.begin("", [say("Ultramarine.")], { replaces: "first-colour", regenerate: true }));
}

async function endings() {
  const chat = await newChat("endings", member.id);
  await chat.send("Break off.", breakOff("Broken "));
  await chat.send("Run long.", (request) => {
    request.text("Too long ");
    request.finish("length");
  });
  await read(chat.begin("Stop soon.", [hang("Stopped ")]), "Stopped");
  await chat.steer("A steer that Stop overtook.");
  await chat.stop();
  const tab = new AbortController();
  const left = await chat.begin("Leave soon.", [hang("Left ")], {}, { signal: tab.signal, abortMeans: "disconnected" });
  await read(left, "Left");
  tab.abort();
  await read(left);
  await chat.stop(left.runId);
}

async function calls() {
  const chat = await newChat("calls");
  const many = call(
    ["write_file", { name: "plan.md", content: "The plan." }],
    [labTool("image"), {}],
    [labTool("fail"), {}],
    [labTool("publish"), { label: "denied" }],
    ["ask_user", { question: "Tea?", options: ["Yes", "No"] }],
  );
  const [, , , denied, question] = (await chat.send("Use tools.", many, say("Used them."))).metadata.calls;
  await chat.steer("Be brief.");
  const answers = new Map()
    .set(denied!.id, { approved: false, reason: "Not yet." })
    .set(question!.id, { output: "Yes" });
  await read(chat.answer(answers));
  await chat.send("Ask and be left.", call([labTool("ask"), {}], [labTool("write"), {}]));
  await chat.send("Never mind.", say("As you wish."));
}

async function edits() {
  const chat = await newChat("edits");
  const { id } = await chat.send("Write.", call(["write_file", { name: "a.md", content: "Theirs." }]), say("Done."));
  await chat.undo(id);
  await chat.saveFile({ name: "a.md", content: Buffer.from("Mine.") });
  const begun = { name: "write_file", arguments: '{"name":"b.md","content":"Half' };
  await read(chat.begin("More.", [(request) => request.delta({ tool_calls: [{ function: begun }] })]), "Half");
  await chat.stop();
}

async function subAgents() {
  const chat = await newChat("sub-agents");
  await chat.send("Delegate.", call(["delegate", { task: "Count to two." }]), say("One, two."), say("It counted."));
}

async function summaries() {
  const chat = await newChat("summaries");
  model.untagged.task.add(say("The first summary."), say("The latest summary."));
  for (const turn of ["one", "two"]) await chat.send(`Turn ${turn}.`, say(`Answer ${turn}. `.repeat(30)));
  await chat.send("Overflow.", overflow, say("Made room."));
  await chat.send("Turn four.", say("Answer four."));
  await chat.compact();
}

/** What is kept beside chats. Gives the API's replies about it, by path. */
async function besideChats() {
  const api = apiOf(parts, apiKey);
  const { id: projectId } = await api("POST", "/api/projects", { name: "Garden", instructions: "Use Latin names." });
  await api("POST", `/api/projects/${projectId}/files?name=roses.pdf`, pdfOf(["Roses are pruned in March."]));
  const search = `/api/projects/${projectId}/search?q=pruning`;
  await pollFor(60_000, async () => !(await api("GET", search)).catchingUp);
  const chat = await newChat("cited", member.id);
  await api("PATCH", "/api/chats/cited", { projectId });
  await chat.send("Remember this.", call(["remember", { text: "Grows roses." }]), say("Noted."));
  await chat.send("When do I prune?", call(["search_files", { query: "pruned" }]), say("In March [1]."));
  const { url } = await api("POST", "/api/chats/cited/share", { public: true });
  const schedule = { text: "What needs doing?", cron: "30 7 * * 1-5", timeZone: "Europe/Oslo", projectId };
  // Paused, or it would fire whenever the dump is opened.
  await api("PATCH", `/api/schedules/${(await api("POST", "/api/schedules", schedule)).id}`, { paused: true });
  const paths = [
    ...[`/api/projects/${projectId}`, `/api/projects/${projectId}/files`, search],
    ...["/api/memories", "/api/schedules", `/api/shares/${url.split("/").at(-1)}`],
  ];
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await api("GET", path)])));
}

async function unfinished() {
  const blocked = await newChat("blocked");
  await blocked.send("Publish it.", call([labTool("publish"), { label: "stored input" }]));
  const running = await newChat("running");
  await read(running.begin("Go on for ever.", [hang("Still streaming ")]), "Still streaming");
}

try {
  for (const make of [branchesAndFiles, endings, calls, edits, subAgents, summaries]) await make();
  await (await chats.import(admin.id, new Response(JSON.stringify([tripChat()])).body!, AbortSignal.any([]))).text();
  const imported = (await chats.list(admin.id)).chats.find(({ id }) => !owners.has(id))!;
  owners.set(imported.id, admin.id);
  const replies = await besideChats();
  await unfinished();

  await signIn(parts, "admin");
  await accounts.setPreferences(member.id, { instructions: "Answer in verse." });
  const stored = { name: "Stored", baseUrl: "https://models.example.test/v1", apiKey: PROVIDER_KEY };
  await accounts.providers.setContextWindow((await accounts.providers.add(stored)).id, "large", 32_000);
  for (const { id } of [admin, member]) await chats.search(id, "fill the index");

  // It knows the MCP server by its command, which has this checkout's path in it.
  await parts.database.prepared("delete from documents where key = 'mcp'", []);

  const shown = [...owners].map(async ([id, userId]) => ({
    userId,
    transcript: await agent.chat(id, userId).transcript(),
  }));
  const { version } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  const path = join(packageRoot, "tests", "fixtures", `dump-${process.argv[2] ?? version}`);
  writeFileSync(
    `${path}.shown.json`,
    `${JSON.stringify({ apiKey, replies, chats: await Promise.all(shown) }, null, 1)}\n`,
  );
  const driver = await openDriver({ databaseUrl, dataDir: "", leaseSeconds: 15 });
  const output = new PassThrough();
  const [packed] = await Promise.all([buffer(output), writeBackup(driver, output).finally(() => driver.close())]);
  writeFileSync(`${path}.jsonl`, gunzipSync(packed));
} finally {
  await parts.close();
  await Promise.all([server.close(), model.close(), lab.close()]);
}
