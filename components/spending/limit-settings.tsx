import { type ReactNode, useState } from "react";
import { mutate } from "swr";
import { RowHead } from "@/components/settings/parts.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Badge, Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { api } from "@/lib/client/api.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { Person } from "@/lib/protocol/accounts.ts";
import type { Limits, LimitsChange, PriceList } from "@/lib/protocol/spending.ts";
import { describeBudget, describeModels, LimitsDialog } from "./limits-dialog.tsx";

type Models = { models: PriceList["models"] };
type RowProps = Models & {
  name: string;
  badge?: string;
  path: string;
  limits: Limits;
  defaults?: Limits;
  onChange(): Promise<unknown>;
};

function LimitsRow({ name, badge, path, onChange, ...dialog }: RowProps): ReactNode {
  const [editing, setEditing] = useState(false);
  const applying = { ...dialog.defaults, ...dialog.limits };
  async function save(body: LimitsChange): Promise<void> {
    await api(path, { method: "PATCH", body });
    // The administrator may have changed their own.
    await Promise.all([onChange(), mutate("/api/budget")]);
  }
  return (
    <div>
      <RowHead
        title={name}
        badges={badge && <Badge>{badge}</Badge>}
        detail={`${describeBudget(applying)} · ${describeModels(applying)}`}
      >
        <Button size="sm" aria-label={`Change the limits of ${name}`} onClick={() => setEditing(true)}>
          Change
        </Button>
      </RowHead>
      {editing && (
        <LimitsDialog title={`Limits: ${name}`} {...dialog} onSave={save} onClose={() => setEditing(false)} />
      )}
    </div>
  );
}

function badgeOf({ admin, monthlyBudget, models }: Person): string | undefined {
  if (admin) return "Administrator";
  return monthlyBudget === undefined && models === undefined ? undefined : "Own limits";
}

export function LimitSettings({ models }: Models): ReactNode {
  const defaults = useRemote<Limits>("/api/limits");
  const people = useRemote<{ people: Person[] }>("/api/users");
  return (
    <Section
      title="Budgets and models"
      description="What each person may spend in a month, and on which models. The defaults hold for each member without limits of their own, and not for administrators."
    >
      <Loaded remote={defaults}>
        {(forMembers) => (
          <Card>
            <LimitsRow
              name="All members"
              badge="Defaults"
              path="/api/limits"
              limits={forMembers}
              models={models}
              onChange={defaults.reload}
            />
            <Loaded remote={people}>
              {(list) =>
                list.people.map((person) => (
                  <LimitsRow
                    key={person.id}
                    name={person.name}
                    badge={badgeOf(person)}
                    path={`/api/users/${person.id}`}
                    limits={person}
                    defaults={person.admin ? undefined : forMembers}
                    models={models}
                    onChange={people.reload}
                  />
                ))
              }
            </Loaded>
          </Card>
        )}
      </Loaded>
    </Section>
  );
}
