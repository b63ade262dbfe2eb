/** With `callId`, the chat opens at that call's card. */
export const chatPath = (id?: string, callId?: string): string =>
  id ? `/chat/${encodeURIComponent(id)}${callId ? `?call=${encodeURIComponent(callId)}` : ""}` : "/";
