import type { Device } from "../../protocol/push.ts";
import { api, hasStatus } from "../api.ts";

export const deviceUrl = ({ id }: Device): string => `/api/push/${id}`;

/** One that is gone already is no failure. */
export const removeDevice = (device: Device): Promise<void> =>
  api(deviceUrl(device), { method: "DELETE" }).catch((error: unknown) => {
    if (!hasStatus(error, 404)) throw error;
  });
