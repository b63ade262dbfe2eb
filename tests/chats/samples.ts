// Small files and exports, in the shapes that the real ones have.
import type { App } from "../support/app.ts";

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

export const dataUrl = (bytes: Uint8Array | string, type = "application/octet-stream") =>
  `data:${type};base64,${Buffer.from(bytes).toString("base64")}`;

/** A page for each string. An empty one has a drawing and no text, as a scan has. */
export function pdfOf(pages: string[], trailer = "") {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, page) => `${4 + page * 2} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ...pages.flatMap((text, page) => {
      const content = text ? `BT /F1 12 Tf 20 100 Td (${text}) Tj ET` : "0 0 50 50 re f";
      const resources = "/MediaBox [0 0 600 200] /Resources << /Font << /F1 3 0 R >> >>";
      return [
        `<< /Type /Page /Parent 2 0 R ${resources} /Contents ${5 + page * 2} 0 R >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, "latin1");
}

type GptNode = [id: string, parent: string, role: string, content: string | object, more?: object];

export function chatGptChat(id: string, title: string, nodes: GptNode[], more: object = {}) {
  const messages = nodes.map(([id, parent, role, content, rest], index) => {
    const body = typeof content === "string" ? { content_type: "text", parts: [content] } : content;
    const message = { id, author: { role }, create_time: 1_700_000_000.25 + index, content: body, recipient: "all" };
    return [id, { id, parent, message: { ...message, ...rest } }];
  });
  return {
    conversation_id: id,
    title,
    create_time: 1_700_000_000.25,
    update_time: 1_700_000_000.5 + nodes.length,
    default_model_slug: "gpt-4o",
    current_node: nodes.at(-1)?.[0],
    mapping: Object.fromEntries([["root", { id: "root", parent: null, message: null }], ...messages]),
    ...more,
  };
}

/** The first answer was regenerated and the second question edited. The selected branch is not the newest. */
export const TRIP: GptNode[] = [
  ["s", "root", "system", ""],
  ["u1", "s", "user", "Where to in May?"],
  ["a1", "u1", "assistant", "Try Zürich, for 90 € a night."],
  ["u2", "a1", "user", "By train?"],
  ["a2", "u2", "assistant", "Six hours."],
  ["u3", "a1", "user", "By bicycle?"],
  ["a3", "u3", "assistant", "Six days."],
  ["a4", "u1", "assistant", "Try Lisbon."],
];
export const tripChat = () => chatGptChat("trip", "A trip", TRIP, { current_node: "a2" });

export function claudeChat(uuid: string, name: string, messages: object[]) {
  const at = (second: number) => `2025-03-01T10:00:${String(second).padStart(2, "0")}.123456Z`;
  const chat_messages = messages.map((message, index) => ({
    uuid: `${uuid}-${index}`,
    sender: index % 2 ? "assistant" : "human",
    created_at: at(index),
    text: "",
    attachments: [],
    files: [],
    ...message,
  }));
  return { uuid, name, created_at: at(0), updated_at: at(messages.length), chat_messages };
}

/** The reply is read to its end, since a client that leaves ends the import. */
export const importInto = async (app: App, chats: object[]) => (await app.fetch("POST", "/api/import", chats)).text();
