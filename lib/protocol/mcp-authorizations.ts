// What is stored of people's OAuth sign-ins to MCP servers. `lib/db` implements it for `lib/tools`.

/** `limited`: it works, but the server has asked for more scope. `lapsed`: it has to be given again. */
export type Standing = "connected" | "limited" | "lapsed";

type PersonAndServer = { userId: string; server: string; fingerprint: string };

/** An authorization without its tokens. */
export type AuthorizationHead = PersonAndServer & { id: string; standing: Standing };
export type Authorization = AuthorizationHead & { sealed: string; missingScope: string | null };
export type AuthorizationRequest = PersonAndServer & { stateHash: string; sealed: string; expiresAt: Date };

/** An authorization as it was read. A change that names it does nothing if its tokens have been replaced since. */
type AsRead = Pick<Authorization, "id" | "sealed">;

export interface AuthorizationStore {
  /** Everyone's. */
  heads(): Promise<AuthorizationHead[]>;
  /** `listener` is called when this replica or another has changed the heads. Another's call can be lost. */
  onChange(listener: () => void): void;
  find(userId: string, server: string): Promise<Authorization | undefined>;
  /** Replaces the one that this person had for this server. */
  save(authorization: Authorization): Promise<void>;
  setStanding(read: AsRead, standing: Standing, missingScope?: string): Promise<void>;
  /** Whether the caller now has the sole right to refresh it, which ends after `ms`. */
  claimRefresh(read: AsRead, ms: number): Promise<boolean>;
  /** Gives that right back, with the new tokens if there are any. */
  endRefresh(read: AsRead, sealed?: string): Promise<void>;
  /** One person's, or everyone's. Their open requests go too. */
  remove(server: string, userId?: string): Promise<void>;
  addRequest(request: AuthorizationRequest): Promise<void>;
  findRequest(stateHash: string): Promise<AuthorizationRequest | undefined>;
  /** True for only one caller. */
  spendRequest(stateHash: string): Promise<boolean>;
}
