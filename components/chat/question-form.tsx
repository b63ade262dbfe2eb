import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { fieldsOf, readForm } from "@/lib/client/question-form.ts";
import { messageOf } from "@/lib/protocol/errors.ts";
import type { Answer, Question } from "@/lib/protocol/receipt.ts";
import { SchemaField } from "./schema-field.tsx";

type Props = { question: Question; typed: Record<string, string>; disabled: boolean; onAnswer(answer: Answer): void };

/** `ask_user`, with its options and room for other words, or a tool's question with the form that its schema describes. */
export function QuestionForm({
  question: { message, options = [], schema },
  typed,
  disabled,
  onAnswer,
}: Props): ReactNode {
  const [problem, setProblem] = useState<string>();

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    try {
      onAnswer({ output: schema ? readForm(schema, data) : String(data.get("words")) });
      setProblem(undefined);
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return (
    <form onSubmit={submit} className="p-3">
      <fieldset disabled={disabled} className="min-w-0 space-y-3">
        <legend dir="auto" className="wrap-anywhere whitespace-pre-wrap text-[0.9375rem]/6">
          {message}
        </legend>
        {options.length > 0 && (
          <div className="flex flex-wrap gap-2">
            {[...new Set(options)].map((option) => (
              <Button
                key={option}
                onClick={() => onAnswer({ output: option })}
                className="wrap-anywhere h-auto min-h-9 max-w-full whitespace-normal! py-1.5 text-left"
              >
                {option}
              </Button>
            ))}
          </div>
        )}
        {schema &&
          fieldsOf(schema).map((field, at) => (
            <SchemaField key={field.name} name={String(at)} field={field} typed={typed[at]} />
          ))}
        {problem && <Notice tone="error">{problem}</Notice>}
        <div className="flex flex-wrap gap-2">
          {!schema && (
            <TextField
              name="words"
              defaultValue={typed.words}
              label="Your answer"
              hideLabel
              required
              autoComplete="off"
              placeholder={options.length > 0 ? "Or in your own words" : "Your answer"}
              className="grow basis-48"
            />
          )}
          <Button type="submit" variant="primary">
            Answer
          </Button>
          <Button variant="ghost" onClick={() => onAnswer({ declined: true })}>
            Decline
          </Button>
        </div>
      </fieldset>
    </form>
  );
}
