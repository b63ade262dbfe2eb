import type { ModelCall } from "../../model.ts";
import type { Scene } from "../scene.ts";
import { MARKDOWN, STORY } from "../texts.ts";

export const wait = (seconds: number): ModelCall => ({ tool: "demo_wait", input: { seconds } });

export const basics: Scene[] = [
  {
    keyword: /\bslow/i,
    menu: "**slow**: a long answer to interrupt",
    ending: () => ({ reasoning: "A slow answer is wanted. I will take my time.", text: STORY, wordMs: 120 }),
  },
  {
    keyword: /\bapprov/i,
    menu: "**approval**: a call that needs your consent",
    steps: [
      {
        text: "The demo model would like to send a pretend message. Nothing happens until you approve or deny it.",
        calls: [
          { tool: "demo_send", input: { to: "kitchen@example.com", text: "More pepper for table four, please." } },
        ],
      },
    ],
  },
  {
    keyword: /\btool/i,
    menu: "**tool**: a long tool call, with two more waiting behind it",
    steps: [
      {
        text: "The demo model is making three calls, and the first takes 30 seconds. Press **Stop** to see what becomes of each.",
        calls: [wait(30), wait(2), wait(1)],
      },
    ],
  },
  {
    keyword: /\bquestion/i,
    menu: "**question**: a question for you",
    steps: [
      {
        text: "The demo model has a question. It will wait, even through a restart.",
        calls: [{ tool: "ask_user", input: { question: "How much pepper?", options: ["A little", "A lot", "None"] } }],
      },
    ],
  },
  { keyword: /\bmarkdown/i, menu: "**markdown**: a table, maths and code", ending: () => ({ text: MARKDOWN }) },
];
