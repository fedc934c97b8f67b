import { withDesignGate } from 'storybook-addon-design-gate/test-runner';

export default withDesignGate();
