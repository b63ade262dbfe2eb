/** The server sets this on every request, over whatever the client sent: the address that the request came from. */
export const CLIENT_ADDRESS_HEADER = "x-saywhen-client-address";

/** The user whom a page was loaded for. The request is refused if someone else has signed in since. */
export const PAGE_USER_HEADER = "x-saywhen-page-user";
