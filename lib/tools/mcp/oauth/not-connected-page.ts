// What a browser shows when it comes back from a sign-in that connects nobody. It needs no session and no script.
import { type Refusal, STATUS_OF_CODE } from "../../../protocol/errors.ts";
import { TOOL_SETTINGS_PATH } from "../../../protocol/mcp.ts";

const escaped = (text: string): string => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

export function notConnectedPage({ code, message }: Refusal): Response {
  const page = `<!doctype html>
<html lang="en" style="background: Canvas">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Not connected · Saywhen</title>
<main style="max-width: 28rem; margin: 20vh auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere">
<h1 style="font-size: 1.25rem">This sign-in connected nothing</h1>
<p>${escaped(message)}</p>
<p><a href="${TOOL_SETTINGS_PATH}">See your connections, or try again</a></p>
</main>
</html>`;
  const headers = {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    // The address may hold a code.
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
  };
  return new Response(page, { status: STATUS_OF_CODE[code], headers });
}
