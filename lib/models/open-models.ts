import type { ModelChoice } from "../protocol/messages.ts";
import { DEMO_PROVIDER, type Documents, type ListedModel, type Provider } from "../protocol/providers.ts";
import type { Settings } from "../settings/settings.ts";
import { unlessAborted } from "../util/unless-aborted.ts";
import { sendChat } from "./apis/chat/send.ts";
import { sendNative } from "./apis/send-native.ts";
import { openCatalog } from "./catalog/catalog.ts";
import { isWrongRoute, refusalOfNothing } from "./catalog/list-models.ts";
import { demoModel } from "./demo/model.ts";
import { lessonsIn } from "./dialects/lessons.ts";
import { explain } from "./explain.ts";
import { Failure } from "./failure.ts";
import { type Model, ModelError, type Models, type StepResult } from "./model.ts";
import { type Caller, runStep, type Try } from "./step.ts";
import { type Endpoint, endpointOf } from "./transport/address.ts";
import { openHttp } from "./transport/http.ts";

const NO_MODELS = "The server lists no models. Load one there, or name the model to use.";

type Options = { settings: Pick<Settings, "env" | "stallSeconds" | "contextTokens">; documents: Documents };

/** Runs the work on a provider's endpoint, and puts its failures into words. */
async function at<T>(provider: Provider, work: (endpoint: Endpoint) => Promise<T>): Promise<T> {
  let endpoint: Endpoint | undefined;
  try {
    if (provider.problem) throw new Failure("misconfigured", provider.problem);
    endpoint = endpointOf(provider);
    return await work(endpoint);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new ModelError("provider", explain(error, { provider, base: endpoint?.base }));
  }
}

export function openModels({ settings, documents }: Options): Models {
  const http = openHttp(settings.env);
  const catalog = openCatalog(http);
  const lessons = lessonsIn(documents);

  async function send(endpoint: Endpoint, model: string, attempt: Try): Promise<StepResult> {
    const sendTo = (base: string) => {
      const connection = { http, endpoint: { ...endpoint, base }, model, stallSeconds: settings.stallSeconds };
      return endpoint.api === "chat" ? sendChat(connection, attempt) : sendNative(endpoint.api, connection, attempt);
    };
    const listed = catalog.known(endpoint);
    try {
      return await sendTo(listed?.base ?? endpoint.base);
    } catch (error) {
      if (listed || attempt.output.begun || !isWrongRoute(error)) throw error;
      // The address may have `/v1` too few or too many. The list of models shows where the API is.
      const found = await catalog.refresh(endpoint).catch(() => undefined);
      if (!found || found.base === endpoint.base) throw error;
      return sendTo(found.base);
    }
  }

  async function firstListed(endpoint: Endpoint): Promise<string> {
    const model = catalog.known(endpoint)?.models[0] ?? (await catalog.refresh(endpoint)).models[0];
    if (!model) throw new Failure("misconfigured", NO_MODELS);
    return model.id;
  }

  async function modelAt(provider: Provider, endpoint: Endpoint, named: string | undefined): Promise<Model> {
    const [loading, firstListing] = [lessons.load(endpoint), catalog.keepFresh(endpoint)];
    const name = named || (await firstListed(endpoint));
    const windows = provider.contextTokens ?? {};
    const setWindow = Object.hasOwn(windows, name) ? windows[name] : settings.contextTokens;
    if (setWindow === undefined) await firstListing;
    await loading;

    const caller: Caller = {
      provider,
      base: endpoint.base,
      send: (attempt) => send(endpoint, name, attempt),
      learned: () => lessons.of(endpoint, name),
      learn: (dialects) => lessons.learn(endpoint, name, dialects),
    };
    return {
      provider: provider.id,
      name,
      origin: `${endpoint.fingerprint}/${name}`,
      contextTokens: setWindow ?? catalog.known(endpoint)?.models.find(({ id }) => id === name)?.contextTokens,
      step: (request, listener) => runStep(caller, request, listener),
    };
  }

  async function tryOut(endpoint: Endpoint, signal: AbortSignal): Promise<ListedModel[]> {
    // Whoever tests a provider may just have changed its server.
    lessons.forget(endpoint);
    const listing = await catalog.ask(endpoint, signal).catch((error: unknown) => {
      if (endpoint.api === "chat" && isWrongRoute(error)) return error as Failure;
      throw error;
    });
    const hasList = !(listing instanceof Failure);
    const base = hasList ? listing.base : endpoint.base;
    const refused = endpoint.api === "chat" ? await refusalOfNothing(http, { ...endpoint, base }, signal) : undefined;
    if (refused?.status === 401) throw refused;
    if (hasList) return listing.models;
    if (refused?.status === 400 || refused?.status === 422) return [];
    throw listing;
  }

  return {
    async resolve(providers: Provider[], choice: ModelChoice, signal: AbortSignal) {
      signal.throwIfAborted();
      const chosen = choice.provider ? providers.find(({ id }) => id === choice.provider) : providers[0];
      const provider = chosen ?? providers[0];
      if (!provider) return demoModel;
      // A model's name means nothing to the provider that stands in for its own.
      const name = (chosen && choice.model) || provider.defaultModel;
      return unlessAborted(
        at(provider, (endpoint) => modelAt(provider, endpoint, name)),
        signal,
      );
    },
    async list(provider, signal) {
      if (provider.id === DEMO_PROVIDER) return [{ id: demoModel.name }];
      return at(provider, async (endpoint) => (await catalog.ask(endpoint, signal)).models);
    },
    async check(provider, signal) {
      try {
        return { ok: true, models: await at(provider, (endpoint) => tryOut(endpoint, signal)) };
      } catch (error) {
        if (error instanceof ModelError) return { ok: false, problem: error.message };
        throw error;
      }
    },
    async close() {
      await Promise.all([http.close(), lessons.stored()]);
    },
  };
}
