"use client";
import { type ReactNode, useId, useState } from "react";
import { cx } from "@/components/ui/cx.ts";
import { CONTROL } from "@/components/ui/fields.tsx";
import { api } from "@/lib/client/api.ts";
import { toast } from "@/lib/client/toast.ts";
import { parseTokenCount } from "@/lib/client/token-count.ts";
import type { ProviderView } from "@/lib/protocol/accounts.ts";
import type { ListedModel } from "@/lib/protocol/providers.ts";
import { useAction } from "../../lib/client/use-action.ts";
import { FindModel } from "./find-model.tsx";

const SHOWN = 12;
const written = (tokens: number | undefined): string => tokens?.toLocaleString("en") ?? "";

type Props = { provider: ProviderView; onChange(): Promise<unknown> };

function WindowRow({ provider, model, onChange }: Props & { model: ListedModel }): ReactNode {
  const set = Object.hasOwn(provider.contextTokens, model.id) ? provider.contextTokens[model.id] : undefined;
  const [text, setText] = useState(written(set));
  const { busy, error, run } = useAction();
  const errorId = useId();

  async function save(): Promise<void> {
    const tokens = text.trim() ? parseTokenCount(text) : null;
    if (tokens === undefined) throw new Error("Enter a number of tokens, such as 32768 or 128k.");
    if (tokens !== (set ?? null)) {
      await api(`/api/providers/${provider.id}/context`, { body: { model: model.id, tokens } });
      await onChange();
      toast(`The context window of ${model.id} is ${tokens ? `${written(tokens)} tokens` : "no longer set"}.`);
    }
    setText((now) => (now === text ? written(tokens ?? undefined) : now));
  }

  return (
    <li className="py-1.5">
      <div className="flex items-center justify-between gap-3">
        <span className="wrap-anywhere min-w-0 text-sm">{model.id}</span>
        <div className="w-28 shrink-0">
          <input
            aria-label={`Context window of ${model.id}`}
            aria-invalid={error ? true : undefined}
            aria-describedby={error && errorId}
            placeholder={written(model.contextTokens) || "Unknown"}
            value={text}
            onChange={({ target }) => setText(target.value)}
            onBlur={() => busy || run(save)}
            onKeyDown={({ key }) => key === "Enter" && run(save)}
            className={cx(CONTROL, "h-8 text-right tabular-nums")}
          />
        </div>
      </div>
      {error && (
        <p id={errorId} role="alert" className="mt-1 text-right text-[0.8125rem] text-danger">
          {error}
        </p>
      )}
    </li>
  );
}

export function ContextWindows({ models, ...rest }: Props & { models: ListedModel[] }): ReactNode {
  const [query, setQuery] = useState("");
  const found = models.filter(({ id }) => id.toLowerCase().includes(query.trim().toLowerCase()));
  return (
    <>
      {models.length > SHOWN && <FindModel query={query} onChange={setQuery} found={found.length} shown={SHOWN} />}
      <div>
        <div aria-hidden className="flex justify-between border-b pb-1.5 font-medium text-muted text-xs">
          <span>Model</span>
          <span>Context window, in tokens</span>
        </div>
        <ul className="divide-y">
          {found.slice(0, SHOWN).map((model) => (
            <WindowRow key={model.id} model={model} {...rest} />
          ))}
        </ul>
      </div>
      <p className="text-[0.8125rem] text-muted">
        A chat is summarised before it outgrows a known window. An empty field uses what the provider reports.
      </p>
    </>
  );
}
