import { CAFE } from "../../../protocol/demo-samples.ts";
import type { ModelCall } from "../../model.ts";
import type { Scene } from "../scene.ts";
import { wait } from "./basics.ts";

const renameIn = (name: string): ModelCall => ({
  tool: "edit_file",
  input: { name, old_text: "Salt Cellar", new_text: "Pepper Mill", replace_all: true },
});

export const undo: Scene = {
  keyword: /\b(undo|rename)/i,
  menu: "**undo**: edits to several files, to stop half-way and take back",
  samples: CAFE,
  steps: [
    {
      text: "Salt Cellar becomes Pepper Mill. The menu and the sign come first.",
      calls: [renameIn("menu.md"), renameIn("sign.html")],
    },
    {
      text: "The printer should hear of it too.",
      calls: [{ tool: "demo_notify", input: { to: "the printer", text: "Please print 200 menus with our new name." } }],
    },
    {
      text: "The letter is next. Liked the old name better? Press **Stop** now, and then **Undo**. The files go back, and you are told what cannot: the message to the printer.",
      calls: [wait(30)],
    },
    { text: "No objection, then.", calls: [renameIn("letter.md")] },
  ],
  ending: () => ({
    text: "Have a look at [the menu](menu.md), [the sign](sign.html) and [the letter](letter.md). **Undo** still takes back what this answer changed.",
  }),
};
