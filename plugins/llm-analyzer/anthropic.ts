import { Anthropic } from '@anthropic-ai/sdk';
import type { HttpClient } from '../../host/contracts/index.js';
import { INSTRUCTIONS } from './prompt.js';
import { CUT_OFF, NOT_A_REPLY, type Provider, sdkOptions, TOO_LONG } from './provider.js';
import { REPLY_SCHEMA } from './reply-schema.js';
import type { LlmOptions } from './settings.js';

/** This version takes no temperature, for any model. */
const API_VERSION = '2026-10-21';
/** Thinking spends the reply's tokens, and these models can be asked for less of it. Older ones refuse the request. */
const TAKES_EFFORT = /claude-(?:[a-z]+-(?:[5-9]|[1-9]\d)|opus-4-[5-9]|sonnet-4-[6-9])(?!\d)/;

function faultOf({ stop_reason, stop_details }: Anthropic.Message): string | undefined {
  switch (stop_reason) {
    case 'end_turn':
      return undefined;
    case 'refusal':
      return `the model refused to answer${stop_details?.category ? ` (${stop_details.category})` : ''}`;
    case 'max_tokens':
      return CUT_OFF;
    case 'model_context_window_exceeded':
      return TOO_LONG;
    default:
      return `the model stopped early (${stop_reason})`;
  }
}

export function connect(options: LlmOptions, http: HttpClient): Provider {
  const client = new Anthropic({
    ...sdkOptions(options, http, { 'anthropic-version': API_VERSION }),
    // The SDK adds the version, which people used to the other provider write themselves.
    baseURL: options.base_url.replace(/\/v1\/?$/, ''),
    openTelemetry: false,
  });
  return async (prompt, signal) => {
    const message = await client.messages.create(
      {
        model: options.model,
        max_tokens: options.max_tokens,
        system: INSTRUCTIONS,
        messages: [{ role: 'user', content: prompt }],
        output_config: {
          format: { type: 'json_schema', schema: REPLY_SCHEMA },
          ...(TAKES_EFFORT.test(options.model) && { effort: 'low' }),
        },
      },
      { signal },
    );
    if (!Array.isArray(message?.content)) throw new Error(NOT_A_REPLY);
    return {
      text: message.content.map((block) => (block?.type === 'text' ? block.text : '')).join(''),
      fault: faultOf(message),
      inputTokens: Number(message.usage?.input_tokens) || 0,
      outputTokens: Number(message.usage?.output_tokens) || 0,
    };
  };
}
