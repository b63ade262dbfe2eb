import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FindModel } from "@/components/settings/find-model.tsx";
import { RowHead } from "@/components/settings/parts.tsx";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { Badge, Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState, Notice } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { plural } from "@/lib/client/format.ts";
import { inDollars } from "@/lib/client/spending/money.ts";
import { type PricedModel, pricedModels } from "@/lib/client/spending/priced-models.ts";
import type { Remote } from "@/lib/client/use-remote.ts";
import type { Price, PriceList } from "@/lib/protocol/spending.ts";
import { PriceDialog } from "./price-dialog.tsx";

const SHOWN = 12;
const PARTS: Record<keyof Price, string> = {
  input: "in",
  output: "out",
  cachedInput: "cached",
  cacheWrite: "cache write",
};

function describePrice(price: Price): string {
  const amounts = Object.entries(PARTS).flatMap(([part, name]) => {
    const usd = price[part as keyof Price];
    return usd === undefined ? [] : [`${inDollars(usd)} ${name}`];
  });
  return amounts.join(", ");
}

type OnChange = { onChange(): Promise<unknown> };

function PriceRow({ priced, onChange }: { priced: PricedModel } & OnChange): ReactNode {
  const { key, where, price, isSet } = priced;
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const close = (): void => setDialog(undefined);
  const name = `${key.model} at ${where}`;
  return (
    <div>
      <RowHead
        title={key.model}
        badges={price ? !isSet && <Badge>List price</Badge> : <Badge tone="warn">No price</Badge>}
        detail={price ? `${describePrice(price)}, at ${where}` : `At ${where}`}
      >
        {isSet && (
          <IconButton size="sm" label={`Remove the price of ${name}`} onClick={() => setDialog("remove")}>
            <Trash2 />
          </IconButton>
        )}
        <Button
          size="sm"
          aria-label={`${price ? "Change" : "Set"} the price of ${name}`}
          onClick={() => setDialog("edit")}
        >
          {price ? "Change" : "Set"}
        </Button>
      </RowHead>
      {dialog === "edit" && <PriceDialog of={key} price={price} onSaved={onChange} onClose={close} />}
      {dialog === "remove" && (
        <ConfirmDialog
          title={`Remove the price of ${key.model}?`}
          description="Its list price then applies, if it has one. What was spent stays as it is."
          action="Remove"
          onConfirm={() => api(`/api/prices?${new URLSearchParams(key)}`, { method: "DELETE" }).then(onChange)}
          onClose={close}
        />
      )}
    </div>
  );
}

function Prices({ list, onChange }: { list: PriceList } & OnChange): ReactNode {
  const [query, setQuery] = useState("");
  const all = pricedModels(list);
  if (all.length === 0) return <EmptyState title="No model is connected" />;
  const unpriced = all.filter(({ price }) => !price).length;
  const found = all.filter(({ key }) => key.model.toLowerCase().includes(query.trim().toLowerCase()));
  return (
    <>
      {unpriced > 0 && (
        <Notice>
          No price is known for {plural(unpriced, "model")}. Without one, a cost shows only if the provider reports it,
          and people with a budget cannot use the model.
        </Notice>
      )}
      {(all.length > SHOWN || query) && (
        <FindModel query={query} onChange={setQuery} found={found.length} shown={SHOWN} />
      )}
      <Card className="empty:hidden">
        {found.slice(0, SHOWN).map((priced) => (
          <PriceRow key={priced.id} priced={priced} onChange={onChange} />
        ))}
      </Card>
    </>
  );
}

export function PriceSettings({ prices }: { prices: Remote<PriceList> }): ReactNode {
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Prices"
      description="For a million tokens. Yours replace the list prices that come with Saywhen. A cost that the provider reports comes before both."
      action={
        <Button onClick={() => setAdding(true)}>
          <Plus />
          Another model
        </Button>
      }
    >
      <Loaded remote={prices}>{(list) => <Prices list={list} onChange={prices.reload} />}</Loaded>
      {adding && <PriceDialog onSaved={prices.reload} onClose={() => setAdding(false)} />}
    </Section>
  );
}
