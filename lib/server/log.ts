// Requests and endings of runs, as JSON lines. No line holds a message's text, a query string or a secret.
import { type Logger, pino } from "pino";
import type { AgentObserver } from "../agent/agent.ts";
import { urlOf } from "../settings/kinds.ts";
import type { Settings } from "../settings/settings.ts";

/** Shorter ones are placeholders such as "none", and masking them would only garble the line. */
const SHORTEST_SECRET = 6;

function secretsOf({ provider, auth, databaseUrl }: Settings): string[] {
  const secrets = [
    provider?.apiKey,
    auth.secret,
    auth.sso?.clientSecret,
    auth.firstAccount?.password,
    urlOf(databaseUrl ?? "")?.password,
  ];
  return secrets.filter((secret): secret is string => (secret?.length ?? 0) >= SHORTEST_SECRET);
}

/** Only the root cause is told, and none of its other fields: a failed query's wrapper lists the query's values. */
export function describeError(error: unknown, secrets: string[]): object {
  let cause = error;
  for (let depth = 0; depth < 10 && cause instanceof Error && cause.cause instanceof Error; depth++) {
    cause = cause.cause;
  }
  if (!(cause instanceof Error)) return { name: typeof cause };
  return {
    name: cause.name,
    code: "code" in cause ? cause.code : undefined,
    message: secrets.reduce((text, secret) => text.replaceAll(secret, "[secret]"), cause.message).slice(0, 500),
    stack: cause.stack?.match(/(?<=^ {4}at ).*/gm) ?? undefined,
  };
}

export function openLog(settings: Settings): Logger {
  const secrets = secretsOf(settings);
  // Nobody reading the log is no reason to stop serving.
  process.stdout.on("error", () => {});
  return pino(
    {
      level: settings.logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { error: (error) => describeError(error, secrets) },
    },
    process.stdout,
  );
}

export function logObserver(log: Logger): AgentObserver {
  return {
    onSettled({ chatId, runId, receipt }) {
      // The receipt's `error` stays out: a provider may quote the prompt in it.
      const { status, reason, model, usage, startedAt, endedAt } = receipt;
      const calls = receipt.calls.map(({ outcome }) => outcome);
      const line = { chatId, runId, status, reason, model, usage, calls, ms: endedAt && endedAt - startedAt };
      log[status === "failed" ? "warn" : "info"](line, status === "blocked" ? "run blocked" : "run ended");
    },
    onError: (doing, error) => log.warn({ doing, error }, "trouble"),
  };
}
