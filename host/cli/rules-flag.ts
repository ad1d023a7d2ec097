import { Option } from 'clipanion';

export const rulesFlag = () =>
  Option.Array('--rules', [], { description: 'Add this file of custom rules; repeatable' });
