import { expect, onTestFinished, test } from "vitest";
import { sendNative } from "../../lib/models/apis/send-native.ts";
import { listModels } from "../../lib/models/catalog/list-models.ts";
import { runStep } from "../../lib/models/step.ts";
import { endpointOf } from "../../lib/models/transport/address.ts";
import { openHttp } from "../../lib/models/transport/http.ts";
import { PRESETS } from "../../lib/protocol/presets.ts";
import { MODEL_KEY } from "../support/model-server.ts";
import { responses } from "./stand-ins/responses.ts";
import { startStandIn } from "./stand-ins/stand-in.ts";
import { never, step, user } from "./stepping.ts";

const DEPLOYMENTS = { "team-chat": "gpt-4.1", "team-thinker": "gpt-5" };
const azure = {
  ...responses,
  route: /^\/openai\/v1\/responses$/,
  keyIn: (headers) => !headers.authorization && headers["api-key"],
  fault: (body) =>
    DEPLOYMENTS[body.model] ? responses.fault({ ...body, model: DEPLOYMENTS[body.model] }) : "DeploymentNotFound",
};

/** The preset's address is read as it is, and only then is its host exchanged for the stand-in's. */
async function connect() {
  const server = await startStandIn("responses", azure);
  const { api, examples } = PRESETS.find(({ id }) => id === "azure");
  const real = endpointOf({ id: "azure", name: "Azure", api, baseUrl: examples.baseUrl, apiKey: MODEL_KEY });
  const endpoint = { ...real, base: new URL(server.provider.baseUrl).origin + new URL(real.base).pathname };
  const http = openHttp({});
  onTestFinished(() => http.close());
  function ask(model, options) {
    const send = (attempt) => sendNative(endpoint.api, { http, endpoint, model, stallSeconds: 60 }, attempt);
    const sender = { api: endpoint.api, send, learned: () => [], learn() {} };
    return step({ step: (request, listener) => runStep(sender, request, listener) }, [user("Hi")], options);
  }
  return { ...server, ask, list: () => listModels(http, endpoint, never) };
}

test("a deployment of a model that reasons gets the effort and shows its thinking, whatever its name", async () => {
  const { ask, queue, reply } = await connect();
  queue.add(reply({ reasoning: ["Hm."], text: ["Yes."] }));
  const seen = await ask("team-thinker", { effort: "low", temperature: 0.2 });
  expect(seen).toMatchObject({ reasoning: "Hm.", text: "Yes.", result: { withheld: ["temperature"] } });
  expect(queue.requests[0].body.reasoning).toEqual({ effort: "low", summary: "auto" });
});

test("one that does not reason answers with the temperature alone", async () => {
  const { ask, queue } = await connect();
  expect((await ask("team-chat", { effort: "low", temperature: 0.2 })).result.withheld).toEqual(["effort"]);
  expect(queue.requests[0].body.temperature).toBe(0.2);
});

test("models that are not deployed are not offered, and asking for one says so", async () => {
  const { ask, list } = await connect();
  expect((await list()).models).toEqual([]);
  expect((await ask("gpt-5")).error.message).toContain("does not have this model");
});
