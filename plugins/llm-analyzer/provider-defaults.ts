import type { LlmOptions } from './settings.js';

const DEFAULTS = {
  anthropic: { base_url: 'https://api.anthropic.com', model: 'claude-sonnet-5-6' },
  openai: { base_url: 'https://api.openai.com/v1', model: 'gpt-5.4' },
  claude: { base_url: '', model: 'sonnet' },
} as const;

export function withProviderDefaults(options: LlmOptions): LlmOptions {
  const { base_url, model } = DEFAULTS[options.provider];
  return { ...options, base_url: options.base_url || base_url, model: options.model || model };
}
