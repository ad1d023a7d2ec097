import Ajv from 'ajv';
import { expect, it } from 'vitest';
import { describeFault } from '../../../core/schema/fault.js';

it.each([
  [[], 'skills must have at least 1 item'],
  [[1, 2, 3], 'skills must have at most 2 items'],
])('words a list of the wrong length: %j', (list, sentence) => {
  const validate = new Ajv({ verbose: true }).compile({ type: 'array', minItems: 1, maxItems: 2 });
  validate(list);
  expect(describeFault(validate.errors, 'skills')).toBe(sentence);
});
