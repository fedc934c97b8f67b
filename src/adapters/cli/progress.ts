import yoctoSpinner from 'yocto-spinner';

/** A log that is not a terminal gets a line this often. */
const LOG_INTERVAL = 10_000;

export interface Progress {
  update(done: number, total: number, where?: string): void;
  stop(): void;
}

export function showProgress(): Progress {
  const spinner =
    process.stderr.isTTY && !process.env.CI
      ? yoctoSpinner({ text: 'Opening Storybook', handleSignals: false }).start()
      : undefined;
  let logged = Date.now();
  return {
    update(done, total, where = '') {
      const text = `Captured ${done} of ${total}${where}`;
      if (spinner) spinner.text = text;
      else if (Date.now() - logged > LOG_INTERVAL) {
        logged = Date.now();
        console.error(text);
      }
    },
    stop: () => void spinner?.stop(),
  };
}
