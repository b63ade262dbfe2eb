/** The server sets this on every request, over whatever the client sent: the address that the request came from. */
export const CLIENT_ADDRESS_HEADER = "x-saywhen-client-address";
