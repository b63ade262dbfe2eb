import type { CoreServices } from "../capability.ts";
import type { Failure } from "../http/errors.ts";
import { type Route, route } from "../http/route.ts";
import { asking, wholeCompletion } from "./answer.ts";
import { completionFailure } from "./failures.ts";
import { modelFinder, modelListOf } from "./model-names.ts";
import { Completion, CompletionBody, ModelList } from "./schemas.ts";
import { stepRequestOf } from "./step-request.ts";
import { streamedCompletion } from "./stream.ts";

export function gatewayRoutes({ accounts, models, meter, onError }: CoreServices): Route[] {
  const findModel = modelFinder({ accounts, models });

  const describe = (error: unknown, body: CompletionBody): Failure =>
    completionFailure(error, body, (unforeseen) => onError("answering an OpenAI client", unforeseen));

  async function complete(body: CompletionBody, userId: string, signal: AbortSignal): Promise<Response> {
    const request = { ...stepRequestOf(body, userId), signal };
    const [{ providers }] = await Promise.all([accounts.profile(userId), meter.prepare(userId)]);
    const model = await models.resolve(providers, await findModel(body.model, userId, providers, signal), signal);
    const ask = asking(await meter.begin({ userId, purpose: "api" }, model), request, body);
    if (body.stream) return streamedCompletion(ask, body, (error) => describe(error, body));
    return Response.json(await wholeCompletion(ask, body));
  }

  return [
    route(
      "GET /v1/models",
      {
        summary: "List your models for an OpenAI client",
        replies: { 200: { description: "Each `id` can be a request's `model`.", schema: ModelList } },
      },
      async ({ request, user }) => Response.json(modelListOf(await accounts.catalog(user.id, models, request.signal))),
    ),
    route(
      "POST /v1/chat/completions",
      {
        summary: "Ask a model as an OpenAI client; no chat is made, and a dropped request ends it",
        body: CompletionBody,
        replies: { 200: { description: "The answer, or with `stream` its chunks as events.", schema: Completion } },
      },
      ({ request, user, body }) =>
        complete(body, user.id, request.signal).catch((error: unknown) => {
          request.signal.throwIfAborted();
          const failure = describe(error, body);
          return Response.json(failure.body, failure);
        }),
    ),
  ];
}
