import type { ErrorBody } from "@/lib/protocol/errors.ts";

/** Programs get the API's own error, where Next.js would send a page. */
function notFound(): Response {
  const message = "There is no such route. GET /api/openapi.json lists them all.";
  return Response.json({ error: { code: "not-found", message } } satisfies ErrorBody, { status: 404 });
}

export { notFound as DELETE, notFound as GET, notFound as PATCH, notFound as POST, notFound as PUT };
