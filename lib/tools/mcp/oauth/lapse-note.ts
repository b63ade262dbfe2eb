/** For the system text. Without it the tools would just be gone, and the model could not say why. */
export const lapseNote = (server: string): string =>
  `The user's sign-in to the MCP server ${JSON.stringify(server)} has expired, so its tools are not offered. ` +
  "If they are needed, tell the user to connect it again in Settings, Tools.";
