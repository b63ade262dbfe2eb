export const BLOCK_PASSAGES = 2048;
