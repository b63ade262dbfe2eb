// The model's side of one request. It keeps its own count of all that it sends.
import { setTimeout as sleep } from "node:timers/promises";
import type { ModelRequest } from "../tests/support/model-server.ts";
import type { Replica, Served, Witnessed } from "./witnessed.ts";
import type { World } from "./world.ts";

const WORD_GAP_MS = 50;
const CHARACTERS_PER_TOKEN = 4;
/** Only the model knows of these, so no estimate can pass for its count. */
const HIDDEN_TOKENS = 3;

export const tokensWritten = ({ output }: Served): number => output.at(-1)?.tokens ?? 0;

export class Speaker {
  readonly served: Served;
  #calls = 0;

  constructor(world: World, request: ModelRequest, run?: Witnessed) {
    const replica = world.replicas.find(({ name }) => request.headers.authorization === `Bearer ${name}`) as Replica;
    const inputTokens = Math.ceil(JSON.stringify(request.body).length / CHARACTERS_PER_TOKEN);
    this.served = { request, run, replica, life: replica.life, arrivedAt: replica.workingMs, output: [], inputTokens };
    world.serving.add(this.served);
    request.closed.then(() => {
      this.served.closedAt = replica.workingMs;
      world.serving.delete(this.served);
    });
  }

  #count(text: string): void {
    const tokens = tokensWritten(this.served) + text.length / CHARACTERS_PER_TOKEN;
    this.served.output.push({ at: this.served.replica.workingMs, tokens });
  }

  /** Gives `send` the words "name.0 ", "name.1 " and so on, while the request is open. */
  async words(name: string, count: number, send: (word: string) => void): Promise<void> {
    for (let word = 0; word < count && this.served.request.isOpen; word++) {
      send(`${name}.${word} `);
      await sleep(WORD_GAP_MS);
    }
  }

  speak(name: string, count: number): Promise<void> {
    return this.words(name, count, (word) => {
      this.#count(word);
      this.served.request.text(word);
    });
  }

  /** Begins a call, and gives the function that sends a piece of its input. */
  call(tool: string): (piece: string) => void {
    const { request } = this.served;
    const index = this.#calls++;
    request.delta({ tool_calls: [{ index, id: `call_${index}`, type: "function", function: { name: tool } }] });
    return (piece) => {
      this.#count(piece);
      request.delta({ tool_calls: [{ index, function: { arguments: piece } }] });
    };
  }

  finish(): void {
    const { served } = this;
    if (!served.request.isOpen) return;
    served.reportedOutput = Math.ceil(tokensWritten(served)) + HIDDEN_TOKENS;
    const usage = { prompt_tokens: served.inputTokens, completion_tokens: served.reportedOutput };
    served.request.finish(this.#calls > 0 ? "tool_calls" : "stop", usage);
  }
}
