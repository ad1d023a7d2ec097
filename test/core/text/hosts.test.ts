import { expect, it } from 'vitest';
import { hostKind, hostOf, isSharedHost, siteOf } from '../../../core/text/hosts.js';

it.each(
  Object.entries({
    local: [
      'localhost:3000',
      'http://127.1/',
      '10.0.0.8',
      '169.254.1.1',
      '::1',
      'http://[fd00::1]/',
      'nas.local',
      'db',
    ],
    'bare-ip': ['203.0.113.9', 'http://3405803785/', '2001:db8::1', 'tcp://198.51.100.1:4444'],
    paste: ['https://pastebin.com/raw/x', 'rentry.co'],
    'file-drop': ['files.catbox.moe/a'],
    tunnel: ['https://a.ngrok-free.app'],
    capture: ['WEBHOOK.SITE.', 'x.oast.fun'],
    'chat-hook': ['https://discord.com/api/webhooks/1/x', 'api.telegram.org/bot1:x/send', 'hooks.slack.com/services/x'],
    shortener: ['bit.ly/x'],
    'dynamic-dns': ['me.duckdns.org'],
    onion: ['http://abc.onion/'],
    'free-hosting': ['me.github.io'],
    'code-host': ['https://raw.githubusercontent.com/a/b', 'gist.github.com'],
    ordinary: [
      'https://discord.com/invite/x',
      'notpastebin.com',
      'https://github.com@example.com/',
      'localhost.example.com',
      '',
    ],
  }),
)('knows %s hosts', (kind, addresses) => {
  expect(addresses.map((address) => hostKind(address))).toEqual(addresses.map(() => kind));
});

it('gives the host that a client would contact', () => {
  const addresses = ['https://u:p@A.Example.com.:8/x', 'http://0x7f.1', 'file:///etc/hosts', 'not a host'];
  expect(addresses.map((address) => hostOf(address))).toEqual(['a.example.com', '127.0.0.1', null, null]);
});

it('gives each customer of a hosting service a site of its own', () => {
  const hosts = ['a.b.example.co.uk', 'x.me.github.io', 'x.me.loca.lt', '203.0.113.9'];
  expect(hosts.map((host) => siteOf(host))).toEqual(['example.co.uk', 'me.github.io', 'me.loca.lt', null]);
});

it('tells a shared host from one that has a single owner', () => {
  const shared = ['github.com', 'gist.github.com', 'vercel.app', 'www.dropbox.com', 'webhook.site', 'co.uk'];
  const owned = ['mine.vercel.app', 'example.com', '203.0.113.9'];
  expect([...shared, ...owned].filter((host) => isSharedHost(host))).toEqual(shared);
});
