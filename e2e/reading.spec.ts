import { hang, listenOnLoopback, say } from "../tests/support/model-server.ts";
import { beginChat, chatPage, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

const CODE = 'const tag = "<b>" + 1; // why';
const SAMPLE = `| Plan | Price |\n| - | -: |\n| A &amp; B | $5 or $10 |\n
\`\`\`js\n${CODE}\n\`\`\`\n
So $x^2$, \\(y_1\\) and \\[a\\]\n\n$$\nz = 3\n$$\n\n- [x] The end.`;

test("Markdown has tables, highlighted code with Copy, and maths, and prices stay prices", async ({
  page,
  context,
  model,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const script = model.script((request) => {
    request.reasoning("Let me think.");
    say(...SAMPLE)(request);
  });
  const { log, button, idle } = await beginChat(page, script);
  await expect(log.locator("math")).toHaveCount(4);
  await expect(log.getByRole("cell")).toHaveText(["A & B", "$5 or $10"]);
  await expect(log.locator(".hljs-keyword")).toHaveText("const");
  await idle();
  await button("Copy code").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(CODE);

  await expect(log).not.toContainText("Let me think.");
  await log.getByText("Reasoning").click();
  await expect(log).toContainText("Let me think.");
  await expectAccessible(page);
});

test("a bare number is no empty list, and a list in Hebrew runs from the right", async ({ page, model }) => {
  const { log } = await beginChat(page, model.script(say("42.\n\nSo:\n\n- שלום\n- עולם")));
  await expect(log.getByRole("list")).toHaveCSS("direction", "rtl");
  await expect(log).toContainText("42.");
});

test("inline code keeps its order in a Hebrew paragraph that opens with a Latin word", async ({ page, model }) => {
  const { log } = await beginChat(page, model.script(say("Git מקבל את הדגל `--force` כאן")));
  await expect(log.locator(".markdown p")).toHaveCSS("direction", "rtl");
  await expect(log.locator("code")).toHaveCSS("direction", "ltr");
  await expect(log.locator("code")).toHaveCSS("unicode-bidi", "isolate");
});

test("a matrix's brackets are as high as its rows, and a mark leads to its footnote", async ({ page, model }) => {
  const matrix = "$$\\begin{pmatrix}1\\\\2\\\\3\\end{pmatrix}$$";
  const { log, button, idle } = await beginChat(page, model.script(say(`So.[^1]\n\n${matrix}\n\n[^1]: Ibid.`)));
  const heightOf = async (selector: string) => (await log.locator(selector).first().boundingBox())!.height;
  await expect.poll(async () => (await heightOf("mo")) / (await heightOf("mtable"))).toBeGreaterThan(0.85);
  await idle();
  await button("Note 1").click();
  await expect(log.getByRole("note")).toBeFocused();
  await expectAccessible(page);
});

test("code that Stop cut off goes on as code after Continue, and after a reload", async ({ page, model }) => {
  const script = model.script(hang("```py\na = 1\n"), say("b = 2\n", "```\n", "That is all."));
  const { log, button, idle } = await beginChat(page, script);
  await expect(log.locator("pre")).toHaveText("a = 1");
  await button("Stop").click();
  await button("Continue").click();
  await expect(log.locator(".markdown p")).toHaveText("That is all.");
  await idle();
  await page.reload();
  await expect(log.locator("pre")).toHaveText(["a = 1", "b = 2"]);
});

test("a reply of reasoning and blanks alone says that it was empty", async ({ page, model }) => {
  const script = model.script((request) => {
    request.reasoning("Hm.");
    say("\n\n")(request);
  });
  await expect((await beginChat(page, script)).log).toContainText("The model's reply was empty.");
});

test("HTML and images in an answer make no request and run no script", async ({ page, model }) => {
  let hits = 0;
  const site = await listenOnLoopback((_, response) => response.end(String(++hits)));
  const html = `<img src="${site.origin}/b" onerror="document.title='ran'">`;
  const formulas = `$\\href{${site.origin}}{c}$ $\\includegraphics{${site.origin}/d}$ $\\text{<img src=x>}$ $x$`;
  const script = model.script(say(`![chart](${site.origin}/a) ${html} [go](javascript:alert(1)) ${formulas}`));
  const { log } = await beginChat(page, script);
  await expect(log.locator("math")).toHaveCount(2);
  await expect(log).toContainText(html);
  await expect(log.locator("img, mglyph, [href^=javascript], math [href]")).toHaveCount(0);
  await expect(log.getByRole("link", { name: "chart" })).toHaveAttribute("href", `${site.origin}/a`);
  await site.close();
  expect(hits).toBe(0);
});

test("a growing answer keeps its end in view, but not once the reader has scrolled away", async ({ page, model }) => {
  const lines = (from: number) => Array.from({ length: 60 }, (_, at) => `Line ${from + at}.\n\n`);
  const script = model.script(hang(...lines(0)));
  const { log, button } = await beginChat(page, script);
  const line = (number: number) => log.getByText(`Line ${number}.`, { exact: true });
  await expect(line(59)).toBeInViewport();

  await line(59).hover();
  await page.mouse.wheel(0, -10_000);
  await expect(line(0)).toBeInViewport();
  script.requests[0]!.text(lines(60).join(""));
  await expect(line(119)).toBeAttached();
  await expect(line(0)).toBeInViewport();

  await button("Go to the end").click();
  script.requests[0]!.text(lines(120).join(""));
  await expect(line(179)).toBeInViewport();
});

test("words that the reader has selected stay selected while their paragraph grows and ends", async ({
  page,
  model,
}) => {
  const script = model.script(hang("Keep these words"));
  const { log, idle } = await beginChat(page, script);
  await log
    .locator(".markdown p")
    .evaluate(({ firstChild }) => getSelection()!.setBaseAndExtent(firstChild!, 5, firstChild!, 10));
  say(" in hand.")(script.requests[0]!);
  await expect(log).toContainText("in hand.");
  await idle();
  expect(await page.evaluate(() => String(getSelection()))).toBe("these");
});

test("a long message of one's own is folded", async ({ page, model }) => {
  const script = model.script(say("Read."));
  await page.goto("/");
  const { log, send, button } = chatPage(page);
  await send(`${script.tag}${"\nA line of a log".repeat(200)}`);
  await expect(log).toContainText("Read.");
  await expect(log.getByText(script.tag)).toBeInViewport({ ratio: 1 });
  await button("Show all").click();
  await expect(log.getByText(script.tag)).not.toBeInViewport({ ratio: 0.5 });
});

test("a long chat opens at its end, and loads older turns without losing the place", async ({ page, model, app }) => {
  const script = model.script();
  for (let turn = 1; turn <= 25; turn++) {
    await app.request("POST", "/api/run", { chatId: script.tag, text: `Turn ${turn} ${script.tag}` });
  }
  await page.goto(`/chat/${script.tag}`);
  const { log } = chatPage(page);
  await expect(log.getByText("Turn 25 ")).toBeInViewport();
  await expect(log.getByRole("article")).toHaveCount(10);

  await log.getByText("Turn 25 ").hover();
  await page.mouse.wheel(0, -10_000);
  await expect(log.getByRole("article")).toHaveCount(20);
  await expect(log.getByText("Turn 16 ")).toBeInViewport();
});

test("an answer's details name the model, the time and the tokens, and the meter fills", async ({ page, model }) => {
  const script = model.script((request) => {
    request.text("Brief.");
    request.finish("stop", { prompt_tokens: 1200, completion_tokens: 300 });
  });
  const { button } = await beginChat(page, script);
  await expect(page.getByText("1.5K tokens")).toBeVisible();
  await button("Details").click();
  await expect(page.getByRole("definition")).toHaveText([
    "main",
    /\d/,
    /\d m?s/,
    "1,200 read, 300 written",
    /^Unknown: no price/,
    "Completed",
    ...Array(3).fill("None"),
    /^ask_user, run_javascript/,
  ]);
});
