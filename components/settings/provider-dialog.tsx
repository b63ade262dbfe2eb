"use client";
import { type ChangeEvent, type FormEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Dialog, DialogActions } from "@/components/ui/dialog.tsx";
import { SelectField, TextField } from "@/components/ui/fields.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import { api } from "@/lib/client/api.ts";
import { toast } from "@/lib/client/toast.ts";
import { useAction } from "@/lib/client/use-action.ts";
import type { ProviderBody, ProviderView } from "@/lib/protocol/accounts.ts";
import { PRESETS, type Preset } from "@/lib/protocol/presets.ts";
import { type ListedModel, PROVIDER_APIS, type ProviderApi, type ProviderCheck } from "@/lib/protocol/providers.ts";
import { Disclosure } from "./parts.tsx";
import { TestResult, useProviderTest } from "./use-provider-test.tsx";

const API_NAMES: Record<ProviderApi, string> = {
  chat: "OpenAI Chat Completions",
  responses: "OpenAI Responses",
  anthropic: "Anthropic Messages",
  google: "Google Gemini",
};
const VERBATIM = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };

type Form = {
  name: string;
  baseUrl: string;
  apiKey: string;
  api: string;
  defaultModel: string;
  dropKey: boolean;
  /** Whether the provider's chats may follow it to another host. */
  moveChats: boolean;
};

/** As typed, with its port. */
const hostOf = (address: string): string =>
  address
    .trim()
    .replace(/^.*?:\/\/|[/?].*$/g, "")
    .toLowerCase();

function formOf(from?: Pick<ProviderView, "name" | "baseUrl" | "api" | "defaultModel">): Form {
  const { name = "", baseUrl = "", api = "", defaultModel = "" } = from ?? {};
  // A preset without an address stands for any server, and its name for none.
  return { name: baseUrl && name, baseUrl, api, defaultModel, apiKey: "", dropKey: false, moveChats: false };
}

function bodyOf(form: Form): ProviderBody {
  return {
    name: form.name.trim() || hostOf(form.baseUrl).slice(0, 100) || "Provider",
    baseUrl: form.baseUrl,
    apiKey: form.dropKey ? null : form.apiKey.trim() || undefined,
    api: PROVIDER_APIS.find((api) => api === form.api) ?? null,
    defaultModel: form.defaultModel.trim() || null,
  };
}

const isAllWell = (result?: ProviderCheck): boolean => result?.ok === true && !result.warnings;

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
  const hasMoved = provider !== undefined && hostOf(form.baseUrl) !== hostOf(provider.baseUrl);
  const tested = test.wasNotMade ? undefined : test.result;

  // On a phone the outcome appears below the fold.
  useEffect(() => {
    if (test.result || saving.error) element.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [test.result, saving.error]);

  function edit(change: Partial<Form>): void {
    setForm({ ...form, ...change });
    saving.clear();
    // These two are no part of what a test tries.
    if (Object.keys(change).some((name) => name !== "name" && name !== "moveChats")) test.reset();
  }

  const field = (name: Exclude<keyof Form, "dropKey" | "moveChats">) => ({
    value: form[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => edit({ [name]: target.value }),
  });

  function pick(id: string): void {
    const picked = PRESETS.find((each) => each.id === id);
    setPreset(picked);
    setModels([]);
    const { name, baseUrl, api } = formOf(picked);
    const before = formOf(preset);
    // What the person has typed stays. Only what the last kind filled in is replaced.
    edit({
      api,
      name: form.name === before.name ? name : form.name,
      baseUrl: form.baseUrl === before.baseUrl || picked?.needsKey ? baseUrl : form.baseUrl,
    });
  }

  async function runTest(): Promise<ProviderCheck | undefined> {
    saving.clear();
    const result = await test.run({ ...bodyOf(form), id: provider?.id });
    if (result?.models) setModels(result.models);
    return result;
  }

  async function store(body: ProviderBody): Promise<void> {
    if (!provider) return api("/api/providers", { body });
    const path = `/api/providers/${provider.id}`;
    if (!hasMoved || form.moveChats) return api(path, { method: "PATCH", body });
    // Another server is another provider, so that no chat reaches it before its owner has chosen so.
    await api("/api/providers", { body });
    await api(path, { method: "DELETE" });
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    saving.run(async () => {
      // The first press finds what is wrong. A server that is only switched off can be saved by a second.
      if (!tested && !isAllWell(await runTest())) return;
      const body = bodyOf(form);
      await store(body);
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
          placeholder={preset?.examples?.baseUrl ?? "https://…/v1"}
          {...VERBATIM}
          {...field("baseUrl")}
        />
        {hasMoved && (
          <Switch
            label="Send its chats to the new address"
            hint="Turn this on if the same server has moved. If it stays off, a model must be chosen again in each of its chats."
            checked={form.moveChats}
            onChange={(moveChats) => edit({ moveChats })}
          />
        )}
        <TextField
          label="API key"
          type="password"
          disabled={form.dropKey}
          placeholder={keyPlaceholder(provider, preset, form.baseUrl)}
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
            placeholder={models[0]?.id ?? preset?.examples?.defaultModel ?? "The first that it lists"}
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
            <option value="">Automatic, from the address</option>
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
            {tested && !isAllWell(tested) ? "Save anyway" : "Save"}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

function keyPlaceholder(provider: ProviderView | undefined, preset: Preset | undefined, address: string): string {
  if (provider?.key === "stored" && address.trim() === provider.baseUrl) return "Leave empty to keep the stored key";
  if (provider && provider.key !== "none") return "Enter the key again";
  return preset?.needsKey ? "" : "If the server asks for one";
}
