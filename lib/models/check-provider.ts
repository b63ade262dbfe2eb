// The settings' Test: only an answer from the model shows that the key, the credit and the model's name are good.
import { messageOf } from "../protocol/errors.ts";
import type { ListedModel, ProviderCheck } from "../protocol/providers.ts";
import { withDeadline } from "../util/deadline.ts";
import { LIMIT_SPENT_ON_REASONING } from "./dialects/wordings.ts";
import type { Model, SendStep, StepListener, StepRequest } from "./model.ts";

const DEADLINE = { ms: 60_000, message: "It took over a minute. If the model is still loading, test again." };
const ONE_TOKEN: Omit<StepRequest, "signal"> = {
  prompt: [{ role: "user", content: [{ type: "text", text: "Hi" }] }],
  tools: [],
  maxOutputTokens: 1,
  retries: false,
};
const IGNORE: StepListener = { delta() {}, markAsReasoning() {}, partEnd() {}, callStart() {}, retry() {} };
const unmetered: SendStep = (model, request, listener) => model.step(request, listener);

/** `models` is what the provider lists. */
export async function checkModel(
  model: Model,
  models: ListedModel[],
  signal: AbortSignal,
  send = unmetered,
): Promise<ProviderCheck> {
  const { name } = model;
  const warnings: string[] = [];
  try {
    const result = await withDeadline(signal, DEADLINE, (limited) =>
      send(model, { ...ONE_TOKEN, signal: limited }, IGNORE),
    );
    warnings.push(...(result.warnings ?? []));
  } catch (error) {
    signal.throwIfAborted();
    const problem = messageOf(error);
    if (!LIMIT_SPENT_ON_REASONING.test(problem))
      return { ok: false, problem: `${name} did not answer. ${problem}`, models };
  }
  if (models.length > 0 && !models.some(({ id }) => id === name || id === `${name}:latest`)) {
    warnings.push(`The server does not list ${name}, so another model may have answered. Check how it is spelled.`);
  }
  return { ok: true, models, model: name, ...(warnings.length > 0 && { warnings }) };
}
