import type { PartialSettings } from './schema.js';

/** The key of an address that nothing could be posted to. */
export function badWebhookKey({ webhook: { url, urls = [] } = {} }: PartialSettings): string | undefined {
  const isBad = (address: string) => !/^https?:\/\/\S+$/i.test(address.trim()) || !URL.canParse(address);
  if (url && isBad(url)) return 'webhook.url';
  const index = urls.findIndex(isBad);
  return index === -1 ? undefined : `webhook.urls[${index}]`;
}
