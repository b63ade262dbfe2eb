// People paste the address that another client uses, with that client's own parameters in it.
import postgres from "postgres";

export type ServerAddress = {
  /** With only the parameters that say how to connect. */
  url: string;
  /** The other parameters. Some may be settings of the server's, and the rest mean something to another client. */
  extras: Record<string, string>;
  schema?: string;
  saysPooled: boolean;
};

/** As Prisma, JDBC and Go's clients name it. */
const SCHEMA_PARAMETERS = ["schema", "currentSchema", "search_path"];
/** Poolers and hosting proxies read these, so they go with every connection. */
const ALWAYS_SENT = ["application_name", "options"];

export function readServerAddress(address: string): ServerAddress {
  // Not `URL`, which refuses an address with several hosts.
  const [base = "", ...query] = address.split("?");
  const parameters = new URLSearchParams(query.join("?"));
  // The driver knows which are its own, and would hand the others to the server. This opens no connection.
  const forServer = Object.keys(postgres(address).options.connection);
  const others = [...parameters].filter(([name]) => forServer.includes(name) && !ALWAYS_SENT.includes(name));
  for (const [name] of others) parameters.delete(name);

  const { pgbouncer, ...rest } = Object.fromEntries(others);
  const path = SCHEMA_PARAMETERS.map((name) => rest[name]).find(Boolean);
  const schema = path?.split(",")[0]?.replaceAll('"', "").trim();
  return {
    url: others.length > 0 ? `${base}?${parameters}` : address,
    extras: Object.fromEntries(Object.entries(rest).filter(([name]) => !SCHEMA_PARAMETERS.includes(name))),
    schema: schema === "$user" ? undefined : schema,
    saysPooled: pgbouncer === "true",
  };
}
