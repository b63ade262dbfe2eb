// A push service on loopback, with the browser's half too: it checks each push's signature (RFC 8292) and decrypts it
// (RFC 8291) with nothing but Node's crypto, so that it shares no mistake with the sender.
import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, randomUUID, verify } from "node:crypto";
import { buffer } from "node:stream/consumers";
import type { PushMessage } from "../../lib/protocol/push.ts";
import { listenOnLoopback } from "./model-server.ts";

const derive = (secret: Buffer, salt: Buffer, info: Buffer | string, length: number) =>
  Buffer.from(hkdfSync("sha256", secret, salt, info, length));

export function newSubscription(origin: string) {
  const [curve, auth] = [createECDH("prime256v1"), randomBytes(16)];
  const publicKey = curve.generateKeys();
  const keys = { p256dh: publicKey.toString("base64url"), auth: auth.toString("base64url") };
  function decrypt(body: Buffer): PushMessage {
    const [salt, sender, record] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
    const info = Buffer.concat([Buffer.from("WebPush: info\0"), publicKey, sender]);
    const secret = derive(curve.computeSecret(sender), auth, info, 32);
    const key = derive(secret, salt, "Content-Encoding: aes128gcm\0", 16);
    const decipher = createDecipheriv("aes-128-gcm", key, derive(secret, salt, "Content-Encoding: nonce\0", 12));
    decipher.setAuthTag(record.subarray(-16));
    const padded = Buffer.concat([decipher.update(record.subarray(0, -16)), decipher.final()]);
    return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString());
  }
  return { json: { endpoint: `${origin}/${randomUUID()}`, keys }, decrypt };
}

/** The key that signed it, if the signature is good and is meant for this service. */
function signerOf(authorization: string, origin: string) {
  const [, head, claims, signature, signer] = /^vapid t=(.+)\.(.+)\.(.+), k=(.+)$/.exec(authorization)!;
  const point = Buffer.from(signer!, "base64url");
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const signed = Buffer.from(`${head}.${claims}`);
  const isGood = verify("sha256", signed, { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature!, "base64url"));
  return isGood && JSON.parse(Buffer.from(claims!, "base64url").toString()).aud === origin ? signer : undefined;
}

export async function startPushService() {
  type Inbox = ReturnType<typeof newSubscription> & { publicKey: string; got: PushMessage[]; status: number | "hang" };
  const inboxes = new Map<string, Inbox>();
  const { origin, close } = await listenOnLoopback(async (request, response) => {
    const body = await buffer(request);
    const inbox = inboxes.get(origin + request.url);
    if (!inbox) return void response.writeHead(404).end();
    if (signerOf(request.headers.authorization!, origin) !== inbox.publicKey) return void response.writeHead(403).end();
    if (!request.headers.ttl || request.headers["content-encoding"] !== "aes128gcm" || body.length > 4096)
      return void response.writeHead(400).end();
    inbox.got.push(inbox.decrypt(body));
    if (inbox.status !== "hang") response.writeHead(inbox.status, { location: request.url }).end("Noted");
  });
  return {
    origin,
    /** Lets an app reach it. */
    env: { SAYWHEN_FETCH_ALLOWED_HOSTS: new URL(origin).host },
    /** It takes only pushes that are signed with `publicKey`, and answers them with `status`. */
    subscribe(publicKey: string) {
      const inbox: Inbox = { ...newSubscription(origin), publicKey, got: [], status: 201 };
      inboxes.set(inbox.json.endpoint, inbox);
      return inbox;
    },
    close,
  };
}
