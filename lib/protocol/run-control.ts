/** What a capability may ask of the agent, which it does not import. */
export type RunControl = {
  chat(id: string, userId: string): { stop(): Promise<unknown> };
  stopAll(userId: string): Promise<number>;
  rereadOnDisconnect(userId: string): Promise<void>;
};
