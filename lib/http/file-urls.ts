// Stored messages name their files under `/api`. In someone else's app, clients know them under its `basePath`.
type Part = { type: string; url?: string };

export function withFilesMoved<Message extends { parts: Part[] }>(message: Message, from: string, to: string): Message {
  const move = (part: Part): Part =>
    part.type === "file" && part.url?.startsWith(`${from}/files/`)
      ? { ...part, url: to + part.url.slice(from.length) }
      : part;
  return from === to ? message : { ...message, parts: message.parts.map(move) };
}
