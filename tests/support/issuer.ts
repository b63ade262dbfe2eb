// A real OpenID Connect issuer on loopback. It has no form: whoever `person` is at the moment is signed in there.
import { generateKeyPairSync } from "node:crypto";
import type { RequestListener } from "node:http";
import Provider from "oidc-provider";
import { listenOnLoopback } from "./model-server.ts";

export type Claims = { sub: string; [claim: string]: unknown };

const CLIENT = { client_id: "saywhen", client_secret: "a secret with + and %" };

/** `register` comes before the first sign-in, once it is known where the app is. */
export async function startIssuer() {
  let serve: RequestListener = (_, response) => response.writeHead(503).end();
  const { origin, close } = await listenOnLoopback((request, response) =>
    issuer.isDown ? request.socket.destroy() : serve(request, response),
  );
  const issuer = {
    url: origin,
    env: {
      SAYWHEN_OIDC_ISSUER: origin,
      SAYWHEN_OIDC_CLIENT_ID: CLIENT.client_id,
      SAYWHEN_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    },
    /** Nobody: the sign-in is cancelled. */
    person: undefined as Claims | undefined,
    isDown: false,
    /** It then publishes no key, so that no signature of its own can be checked. */
    hidesKeys: false,
    register,
    close,
  };

  function register(app: string) {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const provider = new Provider(origin, {
      clients: [{ ...CLIENT, redirect_uris: [`${app}/api/auth/callback/sso`] }],
      jwks: { keys: [privateKey.export({ format: "jwk" })] },
      cookies: { keys: ["for tests"] },
      claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      renderError: (context, out) => void Object.assign(context, { body: out }),
      findAccount: (_, accountId) => ({ accountId, claims: () => ({ ...issuer.person, sub: accountId }) }),
    });
    const answer = provider.callback();
    serve = async (request, response) => {
      if (issuer.hidesKeys && request.url === "/jwks") return response.end('{"keys":[]}');
      if (!request.url?.startsWith("/interaction/")) return answer(request, response);
      const accountId = issuer.person?.sub;
      if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
      const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
      grant.addOIDCScope("openid email profile groups");
      const consent = { grantId: await grant.save() };
      return provider.interactionFinished(request, response, { login: { accountId }, consent });
    };
  }

  return issuer;
}
