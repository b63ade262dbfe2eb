// biome-ignore-all lint/suspicious/noArrayIndexKey: a choice is entered as its index.
import type { ComponentProps, ReactNode } from "react";
import { SelectField, TextArea, TextField } from "@/components/ui/fields.tsx";
import type { FormField } from "@/lib/client/question-form.ts";

const INPUT_TYPES: Record<string, string> = { email: "email", uri: "url", date: "date", "date-time": "datetime-local" };

function Checkbox({ label, ...props }: ComponentProps<"input"> & { label: string }): ReactNode {
  return (
    <label className="wrap-anywhere flex items-center gap-2 py-0.5">
      <input type="checkbox" className="size-4 shrink-0" {...props} />
      {label}
    </label>
  );
}

/** A `datetime-local` input takes neither a zone nor UTC. */
function toLocalTime(moment: string): string | undefined {
  const date = new Date(moment);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return Number.isNaN(local.getTime()) ? undefined : local.toISOString().slice(0, 16);
}

/** `typed` is what the field held before a reload. */
export function SchemaField({ name, field, typed }: { name: string; field: FormField; typed?: string }): ReactNode {
  const { schema, required } = field;
  const label = required || field.kind === "boolean" ? field.label : `${field.label} (optional)`;
  const shared = { name, label, required, hint: schema.description };
  const hint = schema.description && <p className="text-[0.8125rem] text-muted">{schema.description}</p>;
  const preset = schema.default === undefined || schema.default === null ? undefined : String(schema.default);

  switch (field.kind) {
    case "boolean":
      return (
        <div>
          <Checkbox name={name} label={label} defaultChecked={schema.default === true} />
          {hint}
        </div>
      );
    case "many":
      return (
        <fieldset>
          <legend className="mb-1 font-medium">{label}</legend>
          {field.choices.map(({ label, value }, at) => {
            const chosen = [schema.default].flat().some((other) => other === value);
            return <Checkbox key={at} name={name} value={at} label={label} defaultChecked={chosen} />;
          })}
          {hint}
        </fieldset>
      );
    case "one": {
      const chosen = field.choices.findIndex(({ value }) => value === schema.default);
      return (
        <SelectField {...shared} defaultValue={chosen < 0 ? "" : chosen}>
          <option value="">Choose…</option>
          {field.choices.map(({ label }, at) => (
            <option key={at} value={at}>
              {label}
            </option>
          ))}
        </SelectField>
      );
    }
    case "number": {
      const step = schema.type === "integer" ? 1 : "any";
      return (
        <TextField
          {...shared}
          type="number"
          step={step}
          min={schema.minimum}
          max={schema.maximum}
          defaultValue={typed ?? preset}
        />
      );
    }
    case "json":
      return <TextArea {...shared} mono placeholder="JSON" defaultValue={typed ?? JSON.stringify(schema.default)} />;
    default:
      return (
        <TextField
          {...shared}
          type={INPUT_TYPES[schema.format ?? ""] ?? "text"}
          minLength={schema.minLength}
          maxLength={schema.maxLength}
          defaultValue={typed ?? (preset && schema.format === "date-time" ? toLocalTime(preset) : preset)}
        />
      );
  }
}
