import { Option } from 'clipanion';

export const aloneFlag = () =>
  Option.Boolean('--alone', false, { description: 'Take a SKILL.md as text that came without its folder' });

export const deepFlag = () =>
  Option.Boolean('--deep', false, { description: 'Have the language model read every skill, whatever its score' });

/** For what runs unattended over a whole machine. `--offline` and `SVC_OFFLINE` still win. */
export const onlineFlag = (description = 'Use the layers that need the network') =>
  Option.Boolean('--online', false, { description });

export const policyFromFlag = () =>
  Option.String('--policy-from', { description: 'Take configuration, rules, baseline and lock from this commit' });

export const rulesFlag = () =>
  Option.Array('--rules', [], { description: 'Add this file of custom rules; repeatable' });

export const registryFlag = () =>
  Option.String('--registry', { description: "clawhub (default), well-known or a plugin's registry" });

export const registryUrlFlag = () => Option.String('--registry-url', { description: "The registry's address" });

export const LIMIT_RANGE = [1, 999_999] as const;
