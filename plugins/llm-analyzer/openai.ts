import { OpenAI } from 'openai';
import type { HttpClient } from '../../host/contracts/index.js';
import { INSTRUCTIONS } from './prompt.js';
import { CUT_OFF, NOT_A_REPLY, type Provider, sdkOptions, TOO_LONG } from './provider.js';
import { REPLY_SCHEMA } from './reply-schema.js';
import type { LlmOptions } from './settings.js';

const REASONING_MODEL = /^(?:o\d|gpt-[5-9])/;
const SMALLEST_CONTEXT = 2000;

/** Where compatible servers differ. */
interface Dialect {
  readonly temperature: boolean;
  /** Ollama reads only the first, and reasoning models refuse it. */
  readonly limit: 'max_tokens' | 'max_completion_tokens';
}

/** The dialect without the parameter that the server turned down. A gateway can give a model any name. */
function corrected(dialect: Dialect, error: unknown): Dialect | undefined {
  if (!(error instanceof OpenAI.BadRequestError)) return undefined;
  if (dialect.temperature && error.message.includes('temperature')) return { ...dialect, temperature: false };
  const wantsOther = dialect.limit === 'max_tokens' && error.message.includes('max_completion_tokens');
  return wantsOther ? { ...dialect, limit: 'max_completion_tokens' } : undefined;
}

/** As OpenAI and llama.cpp say it. */
const overflows = (error: unknown) =>
  error instanceof OpenAI.BadRequestError &&
  (error.code === 'context_length_exceeded' || error.type === 'exceed_context_size_error');

function faultOf({ message, finish_reason }: OpenAI.ChatCompletion.Choice): string | undefined {
  if (message.refusal || finish_reason === 'content_filter') return 'the model refused to answer';
  if (finish_reason === 'length') return CUT_OFF;
  return finish_reason === 'stop' ? undefined : `the model stopped early (${finish_reason})`;
}

/** A local server may drop what its context cannot hold and say nothing. A word is at least one token. */
function wasCut(prompt: string, inputTokens: number): boolean {
  return inputTokens >= SMALLEST_CONTEXT && inputTokens < (prompt.match(/\S+/g)?.length ?? 0);
}

export function connect(options: LlmOptions, http: HttpClient): Provider {
  const client = new OpenAI(sdkOptions(options, http));
  const reasons = REASONING_MODEL.test(options.model);
  const hosted = new URL(options.base_url).hostname === 'api.openai.com';
  let known: Dialect = { temperature: !reasons, limit: reasons || hosted ? 'max_completion_tokens' : 'max_tokens' };

  async function complete(prompt: string, signal: AbortSignal, dialect: Dialect): Promise<OpenAI.ChatCompletion> {
    try {
      return await client.chat.completions.create(
        {
          model: options.model,
          [dialect.limit]: options.max_tokens,
          ...(dialect.temperature && { temperature: options.temperature }),
          messages: [
            { role: 'system', content: INSTRUCTIONS },
            { role: 'user', content: prompt },
          ],
          response_format: { type: 'json_schema', json_schema: { name: 'review', strict: true, schema: REPLY_SCHEMA } },
        },
        { signal },
      );
    } catch (error) {
      if (overflows(error)) throw new Error(TOO_LONG);
      const other = corrected(dialect, error);
      if (!other) throw error;
      known = other;
      return complete(prompt, signal, other);
    }
  }

  return async (prompt, signal) => {
    const completion = await complete(prompt, signal, known);
    const choice = completion?.choices?.[0];
    if (!choice?.message) throw new Error(NOT_A_REPLY);
    const inputTokens = Number(completion.usage?.prompt_tokens) || 0;
    return {
      text: String(choice.message.content ?? ''),
      fault: wasCut(prompt, inputTokens) ? TOO_LONG : faultOf(choice),
      inputTokens,
      outputTokens: Number(completion.usage?.completion_tokens) || 0,
    };
  };
}
