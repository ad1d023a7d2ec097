import { expect, it } from 'vitest';
import { failureOf } from '../../../plugins/llm-analyzer/failure.js';

it.each([
  ['unanswered', true],
  ['broken', false],
])('holds a request that was %s against other skills: %s', (kind, general) => {
  const error = Object.assign(new Error('Connection error', { cause: Object.assign(new Error('x'), { kind }) }), {
    status: undefined,
  });
  expect(failureOf(error, 'key').general).toBe(general);
});

it.each([
  ['The request to a failed', 'the request to a failed'],
  ['HTTPS_PROXY is wrong', 'HTTPS_PROXY is wrong'],
])('words "%s" to stand inside a sentence', (message, reason) => {
  expect(failureOf(new Error(message), 'key').reason).toBe(reason);
});
