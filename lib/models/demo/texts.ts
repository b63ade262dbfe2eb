export const CONNECT =
  "To chat with a real model, connect one in [Settings](/settings), or start Saywhen with `OPENAI_BASE_URL` and `OPENAI_API_KEY` set.";

export const menuOf = (
  lines: string[],
): string => `I am the **demo model**: a script, not an AI. Send one of these words, and press Stop or Esc whenever you like.

${lines.map((line) => `- ${line}`).join("\n")}

${CONNECT}`;

export const STOPPED = "You stopped my last answer on purpose, and I was told so.";

export const STORY = `This is the demo model, writing slowly so that you have time to press **Stop**.

A waiter lifts the pepper mill over your plate and says, "Say when." It is a small contract, and both of you know its terms. He grinds until you speak. When you speak, he stops. He does not finish the turn he had planned, and he does not carry on in the kitchen where you cannot see.

Software is often a worse waiter. You press the button and the words stop appearing, but somewhere a model is still writing, a tool is still running, and a meter is still counting. Reload the page, and the half of the answer that you wanted to keep is gone.

Here, each word is stored before you see it. When you press Stop, the connection to the model is closed, any running tool is cancelled, and a note says what happened. Reload, and everything is where you left it. Send another message, and the model is told that you cut it off on purpose.

Closing the tab does the same, unless you have asked for answers to keep running. You can try that too: close this tab now, and come back.

You have been very patient, and there is now a great deal of pepper on your plate. This is the end of the slow answer.`;

export const MARKDOWN = `## A sample from the demo model

Text can be **bold**, *italic* or \`code\`, and prices such as $5 or $10 stay prices.

| Ending | Cause | What you can do |
| --- | --- | --- |
| Completed | The model finished | Reply |
| Stopped | You pressed Stop | Continue |
| Failed | The provider broke off | Retry |

The roots of $ax^2 + bx + c = 0$ are

$$
x = \\frac{-b \\pm \\sqrt{b^2 - 4ac}}{2a}
$$

\`\`\`ts
const agent = await openAgent();
const signal = AbortSignal.timeout(5000);
const answer = await agent.chat("pepper").prompt("Say when.", { signal });
console.log(answer.text);
\`\`\`

> What you saw is what was stored.`;
