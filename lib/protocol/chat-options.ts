// A chat's options. A field added here is checked, stored, exported and described by all that takes options.
import { z } from "zod";
import { Id } from "./ids.ts";

type Changes<Shape extends z.ZodRawShape> = { [Name in keyof Shape]: z.ZodOptional<z.ZodNullable<Shape[Name]>> };

/** An option that is absent stays as it is, and `null` clears one. */
const changesTo = <Shape extends Record<string, z.ZodType>>(shape: Shape): Changes<Shape> =>
  Object.fromEntries(Object.entries(shape).map(([name, schema]) => [name, schema.nullish()])) as Changes<Shape>;

/** What a model is asked for. Where one is absent, the model does as it usually does. */
export const ModelOptions = z.object({
  effort: z.enum(["off", "low", "medium", "high"]).optional().describe("How much the model thinks before it answers."),
  temperature: z.number().min(0).max(2).optional(),
  maxOutputTokens: z.int().min(1).max(10_000_000).optional().describe("For each step, with its thinking."),
});
export type ModelOptions = z.infer<typeof ModelOptions>;
export type Effort = NonNullable<ModelOptions["effort"]>;

export const MaxCost = z
  .number()
  .positive()
  .max(1_000_000)
  .describe("US dollars. A run that has cost this much takes no further step.");

/** How a chat is answered. A message may set each of these, or clear it. */
const AnswerSettings = ModelOptions.extend({ maxCost: MaxCost.optional() });
export const SettingChanges = z.object(changesTo(AnswerSettings.shape));
export type SettingChanges = z.infer<typeof SettingChanges>;

const ChosenModel = z.object({
  provider: Id.optional().describe("Which connected provider serves `model`. The default is the first."),
  model: z
    .string()
    .regex(/^[^\0]{1,500}$/, "expected a name of 1 to 500 characters")
    .optional()
    .describe("Passed to the provider as it is, and remembered for the chat."),
});

/** A message may set these, and its chat remembers them. */
export const MessageOptions = ChosenModel.extend(SettingChanges.shape);
export type MessageOptions = z.infer<typeof MessageOptions>;

export const OnDisconnect = z.enum(["stop", "continue"]);
export type OnDisconnect = z.infer<typeof OnDisconnect>;

const Names = z.array(z.string().max(200)).max(1000);

export const ChatOptions = ChosenModel.extend({
  ...AnswerSettings.shape,
  instructions: z.string().max(100_000).optional(),
  onDisconnect: OnDisconnect.optional().describe("Absent: the person's preference decides."),
  allowedTools: Names.describe("Tools that run in this chat without an approval."),
  toolsOff: Names.optional().describe("Tools that this chat and its sub-agents are not offered."),
  serversOff: Names.optional().describe("MCP servers whose tools they are not offered."),
  memory: z
    .boolean()
    .optional()
    .describe("False: it is given no memories, makes none, and other chats cannot search it."),
});
export type ChatOptions = z.infer<typeof ChatOptions>;

/** What is stored: only the options that were set. */
export type StoredOptions = Partial<ChatOptions>;

export const OptionChanges = z.object(changesTo(ChatOptions.shape));
export type OptionChanges = z.infer<typeof OptionChanges>;

/** They concern only the client that sets them. Any other option configures the agent, and so is a host's to allow. */
export const CLIENTS_OWN_OPTIONS: (keyof ChatOptions)[] = ["onDisconnect"];

export const withDefaults = (stored: StoredOptions): ChatOptions => ({ allowedTools: [], ...stored });

/** What a message changes. A model's name means nothing without its provider, so the two change together. */
export function changesIn(message: MessageOptions): OptionChanges {
  const named = Object.keys(MessageOptions.shape)
    .map((name) => [name, message[name as keyof MessageOptions]])
    .filter(([, value]) => value !== undefined);
  return { ...((message.provider || message.model) && { provider: null, model: null }), ...Object.fromEntries(named) };
}

export function withChanges(options: StoredOptions, changes: OptionChanges): ChatOptions {
  const set = Object.entries({ ...options, ...changes }).filter(([, value]) => value !== null);
  return withDefaults(Object.fromEntries(set));
}
