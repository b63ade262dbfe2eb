// Which provider gets a chat. None ever stands in for another: the person may have chosen theirs to keep a chat private.
import type { ModelChoice } from "../protocol/messages.ts";
import { DEMO_PROVIDER, ENVIRONMENT_PROVIDER, type Provider } from "../protocol/providers.ts";
import { Failure } from "./failure.ts";
import { ModelError } from "./model.ts";
import { endpointOf } from "./transport/address.ts";

/** `undefined` if the demo is to answer. The demo is no choice: it gives way as soon as a provider is connected. */
export function chooseProvider(
  providers: Provider[],
  { provider: id, model }: ModelChoice,
): { provider: Provider; model?: string } | undefined {
  const isChosen = id && id !== DEMO_PROVIDER;
  const provider = isChosen ? providers.find((each) => each.id === id) : providers[0];
  if (provider) return { provider, model: (id !== DEMO_PROVIDER && model) || provider.defaultModel };
  if (!isChosen) return undefined;
  const whose = model ? `The provider of ${model}` : "The provider that was chosen for this chat";
  throw new ModelError("provider", `${whose} is not connected, so nothing was sent. Choose a model, and try again.`);
}

function isAt(provider: Provider, fingerprint: string): boolean {
  try {
    return endpointOf(provider).fingerprint === fingerprint;
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}

/**
 * The id of the provider to which a stored step with this `origin` went, which no connected one has if it is gone.
 * `undefined` if that cannot be told: the step went to no address, or perhaps to the environment's before it moved.
 */
export function providerOfOrigin(providers: Provider[], origin: string): string | undefined {
  const fingerprint = /^([0-9a-f]{16})\//.exec(origin)?.[1];
  if (!fingerprint) return undefined;
  const found = providers.find((provider) => isAt(provider, fingerprint));
  return found?.id ?? (providers[0]?.id === ENVIRONMENT_PROVIDER ? undefined : `gone-${fingerprint}`);
}
