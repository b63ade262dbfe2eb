import type { Scene } from "../scene.ts";

const NAME = "pepper-handbook.md";

const HANDBOOK = `# The pepper handbook

For everyone who carries the mill. Read it once before your first evening, and once after.

## Why we ask

A cook can salt a dish for a stranger, but cannot pepper it. One guest wants a rumour of it, and the next wants the plate to look like a gravel path. So the last step of the recipe happens at the table, and the guest is in charge of it.

## At the table

1. Wait until every plate is down.
2. Offer the mill. Do not brandish it.
3. Say "Say when", and begin at an easy pace.
4. Watch the guest, and not the plate.
5. Stop at the first sign.

\`\`\`mermaid
flowchart LR
  accTitle: How to serve pepper
  Offer[Offer the mill] --> Turn[One turn] --> When{When?}
  When -- Not yet --> Turn
  When -- When! --> Stop[Stop at once]
\`\`\`

## What counts as "when"

Few guests say the word itself. A raised hand counts, and so do "thanks", "lovely" and a sneeze. Silence does not count, though after twenty turns you may ask whether all is well.

## Which pepper

| Pepper | Goes with | Usual turns |
| --- | --- | --- |
| Black | Pasta, steak, strawberries | 4 |
| White | Fish, pale sauces | 2 |
| Green | Duck, soft cheese | 3 |
| Long | Stews, poached pears | 1 |

## If it goes wrong

You will overshoot one day. Say so, take the plate away, and bring a new one. Never scrape. A guest forgives a mistake that was put right, and remembers one that was explained.

## Looking after the mill

Fill it before service, never during. Wipe it with a dry cloth, and keep it away from steam. Once a month, grind a spoonful of rice through it.

## At the end of the evening

Put the mill back on its shelf, upright, where the next person will look for it.
`;

export const writer: Scene = {
  keyword: /\b(document|handbook)/i,
  menu: "**document**: a long text that grows beside the chat",
  steps: [
    {
      text: "I will write it from the top, slowly. Press **Stop** whenever you like: what is written by then can be saved.",
      calls: [{ tool: "write_file", input: { name: NAME, content: HANDBOOK } }],
      wordMs: 50,
    },
    {
      text: "On second thoughts, one rule needs to be firmer.",
      calls: [
        {
          tool: "edit_file",
          input: {
            name: NAME,
            old_text: "Stop at the first sign.",
            new_text: "Stop at the first sign, even in the middle of a turn.",
          },
        },
      ],
    },
  ],
  ending: () => ({ text: `Here is [the handbook](${NAME}). Open it to edit it by hand, or to compare its versions.` }),
};
