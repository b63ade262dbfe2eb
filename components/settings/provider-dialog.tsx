"use client";
import { type ChangeEvent, type FormEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Dialog, DialogActions } from "@/components/ui/dialog.tsx";
import { SelectField, TextField } from "@/components/ui/fields.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import { api } from "@/lib/client/api.ts";
import { toast } from "@/lib/client/toast.ts";
import type { ProviderBody, ProviderView } from "@/lib/protocol/accounts.ts";
import { PRESETS, type Preset } from "@/lib/protocol/presets.ts";
import { type ListedModel, PROVIDER_APIS, type ProviderApi, type ProviderCheck } from "@/lib/protocol/providers.ts";
import { useAction } from "../../lib/client/use-action.ts";
import { Disclosure } from "./parts.tsx";
import { TestResult, useProviderTest } from "./use-provider-test.tsx";

const API_NAMES: Record<ProviderApi, string> = {
  chat: "OpenAI Chat Completions",
  responses: "OpenAI Responses",
  anthropic: "Anthropic Messages",
  google: "Google Gemini",
};
const VERBATIM = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };

type Form = { name: string; baseUrl: string; apiKey: string; api: string; defaultModel: string; dropKey: boolean };

function formOf(from?: Pick<ProviderView, "name" | "baseUrl" | "api" | "defaultModel">): Form {
  const { name = "", baseUrl = "", api = "", defaultModel = "" } = from ?? {};
  // A preset without an address stands for any server, and its name for none.
  return { name: baseUrl && name, baseUrl, api, defaultModel, apiKey: "", dropKey: false };
}

function bodyOf(form: Form): ProviderBody {
  const host = form.baseUrl.trim().replace(/^.*:\/\/|\/.*$/g, "");
  return {
    name: form.name.trim() || host.slice(0, 100) || "Provider",
    baseUrl: form.baseUrl,
    apiKey: form.dropKey ? null : form.apiKey.trim() || undefined,
    api: PROVIDER_APIS.find((api) => api === form.api) ?? null,
    defaultModel: form.defaultModel.trim() || null,
  };
}

type Props = { preset?: Preset; provider?: ProviderView; onSaved(): Promise<unknown>; onClose(): void };

/** Edits `provider`, or connects a new one, starting from `preset`. */
export function ProviderDialog({ provider, onSaved, onClose, ...start }: Props): ReactNode {
  const [preset, setPreset] = useState(start.preset);
  const [form, setForm] = useState(formOf(provider ?? preset));
  const [models, setModels] = useState<ListedModel[]>([]);
  const test = useProviderTest();
  const saving = useAction();
  const modelList = useId();
  const element = useRef<HTMLFormElement>(null);
  const hasKey = provider !== undefined && provider.key !== "none";

  // On a phone the outcome appears below the fold.
  useEffect(() => {
    if (test.result || saving.error) element.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [test.result, saving.error]);

  function edit(change: Partial<Form>): void {
    setForm({ ...form, ...change });
    saving.clear();
    // A test says nothing about the name or the default model, so it still holds.
    if (!("name" in change || "defaultModel" in change) || "baseUrl" in change) test.reset();
  }

  const field = (name: Exclude<keyof Form, "dropKey">) => ({
    value: form[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => edit({ [name]: target.value }),
  });

  function pick(id: string): void {
    const picked = PRESETS.find((each) => each.id === id);
    setPreset(picked);
    setModels([]);
    edit(formOf(picked));
  }

  async function runTest(): Promise<ProviderCheck | undefined> {
    saving.clear();
    const result = await test.run({ ...bodyOf(form), id: provider?.id });
    if (result?.ok) setModels(result.models);
    return result;
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    saving.run(async () => {
      // The first press finds what is wrong. A server that is only switched off can be saved by a second.
      if (!test.result && !(await runTest())?.ok) return;
      const body = bodyOf(form);
      await (provider
        ? api(`/api/providers/${provider.id}`, { method: "PATCH", body })
        : api("/api/providers", { body }));
      await onSaved();
      onClose();
      toast(`${body.name} is saved.`);
    });
  }

  return (
    <Dialog title={provider ? `Edit ${provider.name}` : "Connect a provider"} onClose={onClose}>
      <form ref={element} onSubmit={submit} className="flex flex-col gap-4 *:scroll-mb-5">
        {preset && (
          <SelectField label="Kind" hint={preset.hint} value={preset.id} onChange={({ target }) => pick(target.value)}>
            {PRESETS.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </SelectField>
        )}
        <TextField
          label="Address"
          required
          inputMode="url"
          placeholder="https://…/v1"
          {...VERBATIM}
          {...field("baseUrl")}
        />
        <TextField
          label="API key"
          type="password"
          disabled={form.dropKey}
          placeholder={keyPlaceholder(provider, preset)}
          hint="It is stored encrypted, and never shown again."
          {...VERBATIM}
          autoComplete="new-password"
          {...field("apiKey")}
        />
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField label="Name" maxLength={100} placeholder="Its host name" autoComplete="off" {...field("name")} />
          <TextField
            label="Default model"
            list={modelList}
            placeholder={models[0]?.id ?? "The first that it lists"}
            {...VERBATIM}
            {...field("defaultModel")}
          />
          <datalist id={modelList}>
            {models.map(({ id }) => (
              <option key={id} value={id} />
            ))}
          </datalist>
        </div>
        <Disclosure summary="More options">
          <SelectField label="Protocol" {...field("api")}>
            <option value="">Judge by the address</option>
            {PROVIDER_APIS.map((api) => (
              <option key={api} value={api}>
                {API_NAMES[api]}
              </option>
            ))}
          </SelectField>
          {hasKey && (
            <Switch label="Remove the stored key" checked={form.dropKey} onChange={(dropKey) => edit({ dropKey })} />
          )}
        </Disclosure>
        {saving.error ? (
          <Notice tone="error">{saving.error}</Notice>
        ) : (
          test.result && <TestResult result={test.result} />
        )}
        <DialogActions>
          <Button
            className="mr-auto"
            busy={test.busy && !saving.busy}
            onClick={({ currentTarget }) => currentTarget.form?.reportValidity() && runTest()}
          >
            Test
          </Button>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={saving.busy}>
            {test.result?.ok === false ? "Save anyway" : "Save"}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

function keyPlaceholder(provider?: ProviderView, preset?: Preset): string {
  if (provider?.key === "stored") return "Leave empty to keep the stored key";
  if (provider?.key === "unreadable") return "Enter the key again";
  return preset?.needsKey ? "" : "If the server asks for one";
}
