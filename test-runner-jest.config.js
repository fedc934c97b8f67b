import { getJestConfig } from '@storybook/test-runner';
import { withDesignGate } from 'storybook-addon-design-gate/jest';

export default withDesignGate({
  ...getJestConfig(),
  modulePathIgnorePatterns: ['<rootDir>/.cache', '<rootDir>/bench'],
});
