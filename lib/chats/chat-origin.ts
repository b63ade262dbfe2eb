import type { StoredChat } from "./change-chat.ts";

/** Of a chat that began here. Clients choose ids, so two servers may each have a chat called "test". */
export const nativeOrigin = ({ id, createdAt }: StoredChat): string => `saywhen:${id}:${createdAt.getTime()}`;
