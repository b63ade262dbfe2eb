import { ChatPath } from "@/lib/protocol/paths.ts";
import { route } from "@/lib/server/route.ts";
import { STREAM_REPLY, streamResponse } from "@/lib/server/run-response.ts";

export const GET = route(
  {
    summary: "Watch the running run from its first chunk; leaving stops nothing",
    params: ChatPath,
    replies: { 200: STREAM_REPLY, 204: { description: "No run is running." } },
  },
  async ({ request, services, user, params }) => {
    const run = await services.agent.chat(params.id, user.id).watch();
    return run ? streamResponse(run, request) : new Response(null, { status: 204 });
  },
);
