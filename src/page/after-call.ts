type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Calls `listener` after each call of a built-in method, leaving the method's behaviour as it is. */
export function afterCall<Owner extends object>(
  owner: Owner | undefined,
  key: keyof Owner,
  listener: (result: unknown, self: unknown) => void,
): void {
  const original = owner?.[key];
  if (!owner || typeof original !== 'function') return;
  owner[key] = new Proxy(original as Method, {
    apply(target, self: unknown, args: unknown[]) {
      const result = Reflect.apply(target, self, args);
      listener(result, self);
      return result;
    },
  }) as Owner[keyof Owner];
}
