import { Option } from 'clipanion';

/** For what runs unattended over a whole machine. `--offline` and `SVC_OFFLINE` still win. */
export const onlineFlag = (description = 'Use the layers that need the network') =>
  Option.Boolean('--online', false, { description });
