import type { MeteredRequest } from "../../models/meter.ts";
import { ModelError, type StepRequest } from "../../models/model.ts";

/** The model's whole answer to one question, without tools. One that was cut short or is blank is an error. */
export async function askModel(
  request: MeteredRequest,
  system: string,
  question: string,
  options: Pick<StepRequest, "signal" | "maxOutputTokens">,
): Promise<string> {
  let answer = "";
  const { finish } = await request.send(
    {
      prompt: [
        { role: "system", content: system.toWellFormed() },
        { role: "user", content: [{ type: "text", text: question.toWellFormed() }] },
      ],
      tools: [],
      ...options,
    },
    {
      delta(kind, text) {
        if (kind === "text") answer += text;
      },
      markAsReasoning() {
        answer = "";
      },
      partEnd() {},
      callStart() {},
      retry() {},
    },
  );
  if (finish === "length")
    throw new ModelError("provider", "The model reached its token limit before it had finished.");
  if (!answer.trim()) throw new ModelError("provider", "The model's reply was empty.");
  return answer.trim();
}
