import type { ModelCatalog } from "../protocol/accounts.ts";
import { messageOf } from "../protocol/errors.ts";
import type { ModelChoice } from "../protocol/messages.ts";
import { DEMO_PROVIDER, type ListedModel, type Provider } from "../protocol/providers.ts";
import { withDeadline } from "../util/deadline.ts";

export type ModelLister = { list(provider: Provider, signal: AbortSignal): Promise<ListedModel[]> };
type Question = {
  providers: Provider[];
  preferred?: ModelChoice;
  /** `SAYWHEN_CONTEXT_TOKENS`: it overrules what a provider reports, but not what is set for one model. */
  contextTokens?: number;
  models: ModelLister;
  signal: AbortSignal;
};

/** One provider that is down must not hold up the picker. */
const PATIENCE_MS = 5000;
const DEMO: Provider = { id: DEMO_PROVIDER, name: "Demo", baseUrl: "" };

async function listing(
  provider: Provider,
  { models, signal }: Question,
): Promise<{ models: ListedModel[]; problem?: string }> {
  const deadline = { ms: PATIENCE_MS, message: `${provider.name} did not list its models in time.` };
  try {
    return { models: await withDeadline(signal, deadline, (limited) => models.list(provider, limited)) };
  } catch (error) {
    signal.throwIfAborted();
    return { models: [], problem: messageOf(error) };
  }
}

async function entryOf(provider: Provider, question: Question): Promise<ModelCatalog["providers"][number]> {
  const { models, problem } = await listing(provider, question);
  const set = new Map(Object.entries(provider.contextTokens ?? {}));
  // Some servers list nothing, or not all that they serve.
  const unlisted = [...new Set([provider.defaultModel, ...set.keys()])].flatMap((id): ListedModel[] =>
    id === undefined || models.some((model) => model.id === id) ? [] : [{ id }],
  );
  const { preferred, providers } = question;
  // A preferred model that names no provider is the first one's.
  const usual = !preferred?.provider && provider === providers[0] ? preferred?.model : undefined;
  return {
    id: provider.id,
    name: provider.name,
    defaultModel: usual ?? provider.defaultModel ?? models[0]?.id,
    models: [...models, ...unlisted].map(({ id, contextTokens }) => ({
      id,
      contextTokens: set.get(id) ?? question.contextTokens ?? contextTokens,
    })),
    problem,
  };
}

export async function catalogOf(question: Question): Promise<ModelCatalog> {
  const preferred = question.preferred?.provider === DEMO_PROVIDER ? undefined : question.preferred;
  const connected = question.providers.length > 0 ? question.providers : [DEMO];
  const providers = await Promise.all(connected.map((provider) => entryOf(provider, question)));
  const at = preferred?.provider ? connected.findIndex(({ id }) => id === preferred.provider) : 0;
  // No other provider stands in for one that is gone. The page shows that the person has to choose again.
  if (at < 0) return { default: preferred, providers };
  const model = preferred?.model ?? providers[at]?.defaultModel;
  return { default: { provider: connected[at]?.id, model }, providers };
}
