// What the page costs, in Chromium against the built app. CPU is that of the page's main thread.

import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "@playwright/test";
import { findBrowser } from "../scripts/browser.mjs";
import { type App, startApp } from "../tests/support/app.ts";
import { hang, type ModelServer, type Script, say, startModelServer } from "../tests/support/model-server.ts";
import { medianOf } from "./client.ts";

export type BrowserFigures = {
  /** On the wire, headers included, until a new chat has been typed into and can be sent. 1 KB is 1,000 bytes. */
  javascriptKB: number;
  /** From the request for the page until the last answer is drawn. The median of five. */
  openMs: { turns10: number; turns1000: number };
  tokenCpuMs: { turns10: number; turns1000: number; after1000Paragraphs: number; after1000CodeLines: number };
  keystrokeCpuMs: { turns10: number; turns1000: number };
  /** While 1,000 lines of code come at 200 a second, and Esc is pressed at the last. */
  codeBlock: { framesPerSecond: number; longestFrameMs: number; escToClosedMs: number; escToMarkerMs: number };
};

type Rig = { app: App; model: ModelServer; browser: Browser };

const PARAGRAPH = "A sentence with **bold** words, some `code` and a [link](https://example.com) in it.\n\n";
const codeLine = (at: number) => `const value${at} = compute("line ${at}", ${at}); // a comment\n`;
const SAMPLES = 100;
/** Longer than the page holds a token back, so that each is drawn by itself. */
const TOKEN_GAP_MS = 50;

const messageBox = (page: Page) => page.getByRole("textbox", { name: "Message", exact: true });

/** Playwright's own search for text would walk the page on the thread that is being measured. */
const shown = (page: Page, text: string) =>
  page.waitForFunction((text) => document.querySelector("article:last-child")?.textContent.includes(text), text);

async function inTab<T>({ app, browser }: Rig, path: string, use: (page: Page) => Promise<T>): Promise<T> {
  // The running mark's animation costs the same however many tokens come.
  const page = await browser.newPage({ reducedMotion: "reduce", bypassCSP: true });
  try {
    await page.goto(app.url + path, { waitUntil: "commit" });
    return await use(page);
  } finally {
    await page.close();
  }
}

async function type(page: Page, text: string): Promise<void> {
  await messageBox(page).fill(text);
  await page.getByRole("button", { name: "Send", exact: true }).click({ trial: true });
}

async function cpuOfEach(page: Page, act: () => Promise<unknown>): Promise<number> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN;
  for (let warmUp = 0; warmUp < 20; warmUp++) await act();
  const before = await spent();
  for (let sample = 0; sample < SAMPLES; sample++) await act();
  return (((await spent()) - before) * 1000) / SAMPLES;
}

/** Sends a message, and returns the model's open answer once `opening` has been drawn. */
async function beginAnswer(page: Page, script: Script, opening: string) {
  const index = script.requests.length;
  script.add(hang(`${opening}begun`));
  await type(page, script.tag);
  await page.keyboard.press("Enter");
  await shown(page, "begun");
  return script.arrived(index);
}

const tokenCost = (rig: Rig, script: Script, opening = "") =>
  inTab(rig, `/chat/${script.tag}`, async (page) => {
    const answer = await beginAnswer(page, script, opening);
    let count = 0;
    return cpuOfEach(page, () => {
      answer.text(++count % 10 === 0 ? " word\n\n" : " word");
      return sleep(TOKEN_GAP_MS);
    });
  });

const keystrokeCost = (rig: Rig, script: Script) =>
  inTab(rig, `/chat/${script.tag}`, async (page) => {
    await type(page, "a");
    return cpuOfEach(page, () => page.keyboard.press("a", { delay: 20 }));
  });

const openTime = (rig: Rig, script: Script): Promise<number> =>
  medianOf(5, () =>
    inTab(rig, `/chat/${script.tag}`, async (page) => {
      await page.waitForFunction(() => document.querySelector("article:last-child .markdown"));
      return page.evaluate(() => performance.now());
    }),
  );

const firstJavascript = (rig: Rig) =>
  inTab(rig, "/", async (page) => {
    await type(page, "Hello");
    await page.waitForLoadState("networkidle");
    const sizes = await page.evaluate(() =>
      (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
        .filter(({ name }) => new URL(name).pathname.endsWith(".js"))
        .map(({ transferSize }) => transferSize),
    );
    return sizes.reduce((sum, size) => sum + size, 0) / 1000;
  });

const codeBlock = (rig: Rig, script: Script) =>
  inTab(rig, `/chat/${script.tag}`, async (page) => {
    const answer = await beginAnswer(page, script, "```ts\n// ");
    const frames = await page.evaluateHandle(() => {
      const times: number[] = [];
      // No named function: tsx would wrap it in a helper that the page lacks.
      (async (): Promise<never> => {
        for (;;) times.push(await new Promise(requestAnimationFrame));
      })();
      return times;
    });
    for (let line = 0; line < 1000; line++) {
      for (const token of codeLine(line).split(/(?= )/)) answer.text(token);
      await sleep(5);
    }
    const pressed = performance.now();
    await page.keyboard.press("Escape");
    await shown(page, "You stopped");
    const escToMarkerMs = performance.now() - pressed;
    await answer.closed;
    const times = await frames.jsonValue();
    const gaps = times.slice(1).map((time, at) => time - (times[at] ?? time));
    return {
      framesPerSecond: (gaps.length * 1000) / gaps.reduce((sum, gap) => sum + gap, 0),
      longestFrameMs: Math.max(...gaps),
      escToClosedMs: (answer.closedAt ?? NaN) - pressed,
      escToMarkerMs,
    };
  });

async function chatOf({ app, model }: Rig, turns: number): Promise<Script> {
  const script = model.script();
  script.otherwise = say(PARAGRAPH.repeat(2));
  for (let turn = 0; turn < turns; turn++) {
    await app.request("POST", "/api/run", { chatId: script.tag, text: `Turn ${turn} of ${script.tag}` });
    script.requests.length = 0;
  }
  return script;
}

/** Takes a minute or two. `npm run build` comes first. */
export async function measureBrowser(): Promise<BrowserFigures> {
  const model = await startModelServer();
  const app = await startApp(model.env);
  let browser: Browser | undefined;
  try {
    browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-background-networking"] });
    const rig = { app, model, browser };
    const [short, long] = [await chatOf(rig, 10), await chatOf(rig, 1000)];
    const code = `\`\`\`ts\n${Array.from({ length: 1000 }, (_, at) => codeLine(at)).join("")}`;
    return {
      javascriptKB: await firstJavascript(rig),
      openMs: { turns10: await openTime(rig, short), turns1000: await openTime(rig, long) },
      keystrokeCpuMs: { turns10: await keystrokeCost(rig, short), turns1000: await keystrokeCost(rig, long) },
      tokenCpuMs: {
        turns10: await tokenCost(rig, short),
        turns1000: await tokenCost(rig, long),
        after1000Paragraphs: await tokenCost(rig, model.script(), PARAGRAPH.repeat(1000)),
        after1000CodeLines: await tokenCost(rig, model.script(), code),
      },
      codeBlock: await codeBlock(rig, model.script()),
    };
  } finally {
    await browser?.close();
    await app.close();
    await model.close();
  }
}
