import { cookies } from "next/headers";

// A stand-in for your own sign-in. It believes whatever name it is given.
export async function signIn(form: FormData): Promise<void> {
  "use server";
  (await cookies()).set("user", String(form.get("name")), { httpOnly: true, sameSite: "lax" });
}

export async function currentUser(): Promise<{ id: string } | null> {
  const id = (await cookies()).get("user")?.value;
  return id ? { id } : null;
}
