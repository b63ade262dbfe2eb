"use client";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { SelectField, TextField } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState, Notice } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import { ENGINE_NAMES } from "@/lib/protocol/engine-names.ts";
import type { SearchOverview } from "@/lib/protocol/web-search.ts";
import { RowHead } from "./parts.tsx";

const PATH = "/api/web-search";

type DialogProps = { now?: SearchOverview; onSubmit(fields: Fields): Promise<void>; onClose(): void };

function EngineDialog({ now, ...form }: DialogProps): ReactNode {
  const [engine, setEngine] = useState<string>(now?.engine ?? "searxng");
  return (
    <FormDialog title="Set up web search" action="Save and test" {...form}>
      <SelectField label="Engine" name="engine" value={engine} onChange={({ target }) => setEngine(target.value)}>
        {Object.entries(ENGINE_NAMES).map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      {engine === "searxng" ? (
        <TextField
          key={engine}
          label="Address"
          name="url"
          required
          defaultValue={now?.url}
          placeholder="http://localhost:8080"
          hint="Its JSON format must be switched on."
        />
      ) : (
        <TextField
          key={engine}
          label="API key"
          name="apiKey"
          type="password"
          required
          autoComplete="off"
          hint="It is stored encrypted, and never shown again."
        />
      )}
    </FormDialog>
  );
}

export function SearchSettings(): ReactNode {
  const remote = useRemote<SearchOverview>(PATH);
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const [success, setSuccess] = useState<string>();
  const trial = useAction();

  const test = (): Promise<void> =>
    trial.run(async () => {
      setSuccess(undefined);
      const { ok, message } = await api<{ ok: boolean; message: string }>(`${PATH}/test`, { method: "POST" });
      if (!ok) throw new Error(message);
      setSuccess(message);
    });

  async function save(body: Fields): Promise<void> {
    await api(PATH, { method: "PUT", body });
    await remote.reload();
    void test();
  }

  async function remove(): Promise<void> {
    await api(PATH, { method: "DELETE" });
    setSuccess(undefined);
    trial.clear();
    await remote.reload();
  }

  return (
    <Section
      title="Web search"
      description="With an engine, the model can search the web and cite what it finds. Its queries go to that engine without asking."
      action={
        <Button onClick={() => setDialog("edit")}>
          {remote.value?.engine ? "Change the engine" : "Set up search"}
        </Button>
      }
    >
      <Loaded remote={remote}>
        {({ engine, url, isFromEnvironment }) => (
          <Card>
            {engine ? (
              <RowHead
                title={ENGINE_NAMES[engine]}
                detail={isFromEnvironment ? `${url}, set by SAYWHEN_SEARCH_URL` : (url ?? "Its key is saved.")}
              >
                <Button size="sm" aria-label="Test the search" busy={trial.busy} onClick={test}>
                  Test
                </Button>
                {!isFromEnvironment && (
                  <Button size="sm" aria-label="Remove the search engine" onClick={() => setDialog("remove")}>
                    Remove
                  </Button>
                )}
              </RowHead>
            ) : (
              <EmptyState title="No engine yet">Use your own SearXNG, or a key for Brave Search or Tavily.</EmptyState>
            )}
          </Card>
        )}
      </Loaded>
      {trial.error && <Notice tone="error">{trial.error}</Notice>}
      {success && <Notice>{success}</Notice>}
      {dialog === "edit" && <EngineDialog now={remote.value} onSubmit={save} onClose={() => setDialog(undefined)} />}
      {dialog === "remove" && (
        <ConfirmDialog
          title="Remove the search engine?"
          description="Its address or key is deleted. Answers keep their sources."
          action="Remove"
          onConfirm={remove}
          onClose={() => setDialog(undefined)}
        />
      )}
    </Section>
  );
}
