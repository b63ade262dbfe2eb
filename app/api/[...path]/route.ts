// The whole API is one `Request → Response` function, made in lib/http/handler.ts of the routes that lib/compose.ts
// lists. Start at lib/http/agent-routes.ts, where `request.signal` is handed to the run. Saywhen's own server calls
// the same function without the detour through Next.js, which would cost CPU for every token.
import { currentServices } from "@/lib/server/services.ts";

const handler = (request: Request): Promise<Response> => currentServices().handler(request);

export { handler as DELETE, handler as GET, handler as PATCH, handler as POST, handler as PUT };
