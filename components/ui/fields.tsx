"use client";
import { type ComponentProps, type ReactNode, useId } from "react";
import { cx } from "./cx.ts";

// Below 16 px, iOS zooms in on a focused field.
export const CONTROL =
  "w-full min-w-0 rounded-lg border border-edge/60 bg-raised px-3 text-base focus-visible:-outline-offset-1 disabled:opacity-60 aria-invalid:border-danger md:text-sm";

/** `className` goes to the wrapper. `hideLabel` keeps the label for screen readers only. */
type FieldProps = { label: string; hideLabel?: boolean; hint?: ReactNode; error?: string; className?: string };
type ControlProps = { id: string; "aria-describedby"?: string; "aria-invalid"?: boolean };

function Field({ field, children }: { field: FieldProps; children: (props: ControlProps) => ReactNode }): ReactNode {
  const { label, hideLabel, hint, error, className } = field;
  const id = useId();
  const note = error || hint;
  return (
    <div className={cx("flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className={hideLabel ? "sr-only" : "font-medium text-sm"}>
        {label}
      </label>
      {children({ id, "aria-describedby": note ? `${id}-note` : undefined, "aria-invalid": error ? true : undefined })}
      {note && (
        <p
          id={`${id}-note`}
          role={error ? "alert" : undefined}
          className={cx("text-[0.8125rem]", error ? "text-danger" : "text-muted")}
        >
          {note}
        </p>
      )}
    </div>
  );
}

function split<Props extends FieldProps>({
  label,
  hideLabel,
  hint,
  error,
  className,
  ...rest
}: Props): [FieldProps, Omit<Props, keyof FieldProps>] {
  return [{ label, hideLabel, hint, error, className }, rest];
}

export function TextField(props: FieldProps & ComponentProps<"input">): ReactNode {
  const [field, rest] = split(props);
  return <Field field={field}>{(control) => <input className={cx(CONTROL, "h-9")} {...control} {...rest} />}</Field>;
}

export function TextArea({ mono, ...props }: FieldProps & ComponentProps<"textarea"> & { mono?: boolean }): ReactNode {
  const [field, rest] = split(props);
  const className = cx(CONTROL, "py-2", mono && "font-mono");
  return <Field field={field}>{(control) => <textarea rows={4} className={className} {...control} {...rest} />}</Field>;
}

export function SelectField(props: FieldProps & ComponentProps<"select">): ReactNode {
  const [field, rest] = split(props);
  return <Field field={field}>{(control) => <select className={cx(CONTROL, "h-9")} {...control} {...rest} />}</Field>;
}
