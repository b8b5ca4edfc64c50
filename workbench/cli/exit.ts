export const EXIT = {
  /** A fit that did not converge, or a fault that is not the user's. */
  failed: 1,
  badInput: 2,
  /** The shells' convention: 128 plus SIGINT. */
  interrupted: 130,
} as const;
