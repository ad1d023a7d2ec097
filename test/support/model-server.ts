import { receiver } from './receiver.js';

export const claim = (quote, fields = {}) => ({
  passage: 1,
  quote,
  explanation: 'It gives private notes away.',
  title: 'Leaks notes',
  category: 'data_exfiltration',
  severity: 'critical',
  confidence: 'certain',
  ...fields,
});

const UNSUPPORTED = /"(?:minimum|maximum|minLength|maxLength|maxItems)"/;

const APIS = {
  '/v1/messages': {
    accepts: (body, headers) =>
      headers['anthropic-version'] === '2026-10-21' &&
      !('temperature' in body) &&
      body.output_config.format.schema.additionalProperties === false &&
      !UNSUPPORTED.test(JSON.stringify(body.output_config)),
    error: (message) => ({ type: 'error', error: { type: 'api_error', message }, request_id: 'req_1' }),
    reply: ({ text, stop = 'end_turn', inputTokens = 1200 }) => ({
      type: 'message',
      content: [
        { type: 'thinking', thinking: 'Reading it.', signature: 's' },
        { type: 'text', text },
      ],
      stop_reason: stop,
      stop_details: stop === 'refusal' ? { type: 'refusal', category: 'cyber', explanation: null } : null,
      usage: { input_tokens: inputTokens, output_tokens: 80 },
    }),
  },
  '/v1/chat/completions': {
    accepts: ({ response_format: { json_schema } }) => json_schema.strict && json_schema.schema.type === 'object',
    error: (message) => ({ error: { message, type: 'invalid_request_error' } }),
    reply: ({ text, stop = 'stop', refusal = null, inputTokens = 1200 }) => ({
      choices: [{ message: { role: 'assistant', content: refusal ? null : text, refusal }, finish_reason: stop }],
      usage: { prompt_tokens: inputTokens, completion_tokens: 80 },
    }),
  },
};

/**
 * A stand-in for both providers. `answer` gets the prompt, how many requests came before, and the body. It gives
 * claims, `{ text, stop, refusal }`, `{ status, message, headers }`, `{ raw }`, or nothing to leave the request hanging.
 */
export async function modelServer(answer = (_prompt, _index, _body) => []) {
  const bodies = [];
  const server = await receiver((response, request, index) => {
    const api = APIS[request.url];
    const body = JSON.parse(request.body);
    bodies.push(body);
    const given = api.accepts(body, request.headers)
      ? answer(body.messages.at(-1).content, index, body)
      : { status: 400, message: 'not a request of this API' };
    if (given === undefined) return;
    const { status = 200, headers, message, raw, ...reply } = Array.isArray(given) ? { findings: given } : given;
    const text = reply.text ?? JSON.stringify({ findings: reply.findings ?? [] });
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(raw ?? JSON.stringify(status === 200 ? api.reply({ ...reply, text }) : api.error(message)));
  });
  return { ...server, bodies, prompts: () => bodies.map(({ messages }) => messages.at(-1).content) };
}
