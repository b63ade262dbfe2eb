const POSIX = "HOME LANG LC_\\w+ LOGNAME PATH SHELL TERM TMPDIR TZ USER";
const WINDOWS =
  "(LOCAL)?APPDATA COMSPEC HOMEDRIVE HOMEPATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES(\\(X86\\))? " +
  "SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR";
const HARMLESS = new RegExp(`^(${`${POSIX} ${WINDOWS}`.replaceAll(" ", "|")})$`, "i");
const NETWORK = /^(HTTPS?_PROXY|NO_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|NPM_CONFIG_REGISTRY)$/i;

function matching(names: RegExp, env: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value && names.test(name) ? [[name, value]] : [])),
  );
}

/** All that a child process inherits. Secrets have no common name, so this lists what is allowed. */
export const harmlessEnvironment = (): Record<string, string> => matching(HARMLESS, process.env);

/** What `npx` and its kin need to get out of a company's network. A proxy's address may hold a password. */
export const networkEnvironment = (env: Record<string, string | undefined>): Record<string, string> =>
  matching(NETWORK, env);
