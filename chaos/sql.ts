import postgres from "postgres";
import type { World } from "./world.ts";

/** For the little that no route shows. */
export async function query<Row>({ databaseUrl }: World, text: string, ...parameters: string[]): Promise<Row[]> {
  const sql = postgres(databaseUrl, { max: 1 });
  try {
    return [...(await sql.unsafe(text, parameters))] as Row[];
  } finally {
    await sql.end();
  }
}
