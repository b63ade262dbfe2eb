// Saywhen starts threads from its own files, so it has to stay out of the bundle.
export default { serverExternalPackages: ["saywhen"] };
