export const LIMITS = {
  fileBytes: 1024 * 1024,
  nodeBytes: 20 * 2 ** 20,
  rungs: 50_000,
  /** Of one component set. More would take a run a quarter of an hour. */
  variants: 2000,
  actions: 16,
  selector: 256,
  pixels: 100_000_000,
} as const;
