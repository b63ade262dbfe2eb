import type { ModelChoice } from "../protocol/messages.ts";
import {
  DEMO_PROVIDER,
  type Documents,
  type ListedModel,
  type Provider,
  type ProviderCheck,
} from "../protocol/providers.ts";
import type { Settings } from "../settings/settings.ts";
import { unlessAborted } from "../util/unless-aborted.ts";
import type { Try } from "./apis/api.ts";
import { sendChat } from "./apis/chat/send.ts";
import { sendNative } from "./apis/send-native.ts";
import { openCatalog } from "./catalog/catalog.ts";
import { isWrongRoute } from "./catalog/list-models.ts";
import { smallWindowWarning } from "./catalog/ollama.ts";
import { publishedFor } from "./catalog/published.ts";
import { checkModel } from "./check-provider.ts";
import { chooseProvider } from "./choose-provider.ts";
import { demoModel } from "./demo/model.ts";
import { lessonsIn } from "./dialects/lessons.ts";
import { explain } from "./explain.ts";
import { Failure } from "./failure.ts";
import { type Model, ModelError, type Models, type SendStep, type StepResult } from "./model.ts";
import { runStep, type Sender } from "./step.ts";
import { type Endpoint, endpointOf } from "./transport/address.ts";
import { openHttp } from "./transport/http.ts";

const noModelsAt = ({ isAzure }: Endpoint): Failure =>
  new Failure(
    "misconfigured",
    isAzure
      ? "Azure does not list your deployments. Give the name of one as the default model."
      : "The server lists no models. Load one there, or name the model to use.",
  );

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
    // A dialect may have moved the request to another of the server's APIs.
    const api = attempt.request.api ?? endpoint.api;
    const sendTo = (base: string): Promise<StepResult> => {
      const destination = { http, endpoint: { ...endpoint, base }, model, stallSeconds: settings.stallSeconds };
      return api === "chat" ? sendChat(destination, attempt) : sendNative(api, destination, attempt);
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
    if (!model) throw noModelsAt(endpoint);
    return model.id;
  }

  async function modelAt(provider: Provider, endpoint: Endpoint, named: string | undefined): Promise<Model> {
    const [loading, firstListing] = [lessons.load(endpoint), catalog.keepFresh(endpoint)];
    const name = named || (await firstListed(endpoint));
    const windows = provider.contextTokens ?? {};
    const setWindow = Object.hasOwn(windows, name) ? windows[name] : settings.contextTokens;
    if (setWindow === undefined) await firstListing;
    await loading;
    const published = catalog.known(endpoint)?.isOllama ? {} : await publishedFor(endpoint, name);

    const sender: Sender = {
      provider,
      api: endpoint.api,
      base: endpoint.base,
      send: (attempt) => send(endpoint, name, attempt),
      learned: () => lessons.of(endpoint, name),
      learn: (dialects) => lessons.learn(endpoint, name, dialects),
    };
    return {
      provider: provider.id,
      name,
      origin: `${endpoint.fingerprint}/${name}`,
      get contextTokens() {
        return setWindow ?? catalog.windowOf(endpoint, name) ?? published.contextTokens;
      },
      listPrice: published.listPrice,
      async step(request, listener) {
        const result = await runStep(sender, request, listener);
        const warning = smallWindowWarning(name, await catalog.ollamaWindowOf(endpoint, name, request.signal));
        return warning ? { ...result, warnings: [warning] } : result;
      },
    };
  }

  async function tryOut(
    provider: Provider,
    endpoint: Endpoint,
    signal: AbortSignal,
    sendStep?: SendStep,
  ): Promise<ProviderCheck> {
    // Whoever tests a provider may just have changed its server.
    lessons.forget(endpoint);
    const { defaultModel } = provider;
    const models = await catalog.ask(endpoint, signal).then(
      (listing) => listing.models,
      (error: unknown): ListedModel[] => {
        // Some servers have no list, and some keys may not read it. Chats need none if they know the model's name.
        if (defaultModel && (isWrongRoute(error) || (error instanceof Failure && error.status === 403))) return [];
        throw error;
      },
    );
    const name = defaultModel || models[0]?.id;
    if (!name) throw noModelsAt(endpoint);
    return checkModel(await modelAt(provider, endpoint, name), models, signal, sendStep);
  }

  async function listAt(endpoint: Endpoint, signal: AbortSignal): Promise<ListedModel[]> {
    const { models, isOllama } = await catalog.ask(endpoint, signal);
    const withWindow = async (model: ListedModel): Promise<ListedModel> => ({
      ...model,
      contextTokens: model.contextTokens ?? (await publishedFor(endpoint, model.id)).contextTokens,
    });
    return isOllama ? models : Promise.all(models.map(withWindow));
  }

  return {
    async resolve(providers: Provider[], choice: ModelChoice, signal: AbortSignal) {
      signal.throwIfAborted();
      const chosen = chooseProvider(providers, choice);
      if (!chosen) return demoModel;
      const { provider, model } = chosen;
      return unlessAborted(
        at(provider, (endpoint) => modelAt(provider, endpoint, model)),
        signal,
      );
    },
    async list(provider, signal) {
      if (provider.id === DEMO_PROVIDER) return [{ id: demoModel.name }];
      return at(provider, (endpoint) => listAt(endpoint, signal));
    },
    async check(provider, signal, sendStep) {
      try {
        return await at(provider, (endpoint) => tryOut(provider, endpoint, signal, sendStep));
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
