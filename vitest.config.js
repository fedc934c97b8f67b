export default {
  test: {
    include: ['test/**/*.test.js'],
    exclude: process.env.INSTALL_MATRIX ? [] : ['test/installs/**'],
    globalSetup: process.env.INSTALL_MATRIX ? [] : ['test/support/build-storybooks.js'],
    tags: [
      { name: 'long', description: 'Left to `npm run test:long`, so that `npm test` stays quicker.' },
      { name: 'main', description: 'The one test of a long file that `npm test` takes.' },
    ],
    // One more than a small machine's cores, as tests also wait for servers and timeouts.
    maxWorkers: 3,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000 } },
    env: { STORYBOOK_DISABLE_TELEMETRY: '1', NO_COLOR: '1', GITHUB_STEP_SUMMARY: '' },
  },
};
