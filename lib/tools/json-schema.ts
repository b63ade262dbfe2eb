import type { JSONSchema7 } from "@ai-sdk/provider";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/client/validators/cf-worker";

/** It interprets schemas. The client's default compiles them, which costs far more time and memory. */
export const schemaValidator = new CfWorkerJsonSchemaValidator({ shortcircuit: false });

/** Providers refuse a tool whose schema has no `properties`, and some refuse `$schema`. */
export function offeredSchema({ $schema: _, ...schema }: JSONSchema7): JSONSchema7 {
  return { ...schema, type: "object", properties: schema.properties ?? {} };
}

/** Says what is wrong with a value. A schema that cannot be interpreted leaves the judgement to its tool. */
export function checkerOf(schema: JSONSchema7): (value: unknown) => string | undefined {
  let validate: ReturnType<typeof schemaValidator.getValidator> | undefined;
  return (value) => {
    try {
      // The validator writes into the schema that it is given.
      validate ??= schemaValidator.getValidator(JSON.parse(JSON.stringify(schema)));
      return validate(value).errorMessage;
    } catch {
      return undefined;
    }
  };
}
