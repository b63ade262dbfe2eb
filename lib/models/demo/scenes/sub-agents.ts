import type { Scene } from "../scene.ts";

/** Each task is the keyword of its own scene, which the sub-agent that gets it plays. */
const REPORTS: Record<string, string> = {
  "Find a place for the café's summer party.":
    "I am looking at three places. The boathouse seats forty, has a kitchen, and is free on every Saturday in July, but the last bus leaves at ten. The orchard holds any number of guests and costs nothing, though it has no roof and no power, so we would need a tent and a generator. The library's courtyard is five minutes from the café and has both, but music must end at nine. I would book the boathouse, and hire a minibus for those who stay late.",
  "Plan the food for the café's summer party.":
    "I am planning for forty guests. To begin, cold cucumber soup in cups, since nobody will be sitting down yet. Then grilled peppers, flatbread and two salads, all of which can be made that morning and carried in crates. Six guests eat no meat and two no gluten, so the grill gets a side of its own for them. For dessert, strawberries with a little black pepper, which sounds wrong and is not. It comes to about nine crowns a head, without drinks.",
  "Draft the invitation to the café's summer party.":
    "I am trying a few openings. The first is formal, and sounds like a bank. The second has a joke about pepper, which our regulars have all heard. Here is the third: Dear neighbour, you have kept our tables full for a year, and we would like to return the favour. Come on the second Saturday of July, from six. Bring someone, bring an appetite, and tell us by the end of June. We will keep pouring until you say when.",
};

export const subAgents: Scene = {
  keyword: /\b(sub-?agent|delegat)/i,
  menu: "**sub-agents**: three at work side by side, and one Stop for all",
  steps: [
    {
      text: "Three sub-agents take this on, side by side. Unfold one to read along. One **Stop** ends all three, and each keeps what it has written.",
      calls: Object.keys(REPORTS).map((task) => ({ tool: "delegate", input: { task } })),
    },
  ],
  ending: () => ({
    text: "All three have reported: the boathouse, nine crowns a head, and an invitation. Unfold a card to read its report.",
  }),
};

export const subAgentTasks: Omit<Scene, "menu">[] = Object.entries(REPORTS).map(([task, text], place) => ({
  keyword: new RegExp(`^${task}$`),
  ending: () => ({ text, wordMs: 260 + place * 40 }),
}));
