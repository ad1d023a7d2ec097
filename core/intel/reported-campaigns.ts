import type { IndicatorType } from '../text/indicator.js';

export interface CampaignReport {
  readonly url: string | null;
  /** Known from another's account of the report, and so held with less confidence. */
  readonly secondHand?: boolean;
  readonly indicators: readonly (readonly [IndicatorType, string])[];
}

export interface ReportedCampaign {
  /** Part of the ids of its records: never change it. */
  readonly slug: string;
  readonly name: string;
  readonly summary: string;
  readonly reportedBy: string;
  readonly firstSeen?: string;
  readonly lastSeen?: string;
  readonly skills?: number;
  /** Confirmed handles only, in lower case. */
  readonly actors: readonly string[];
  readonly reports: readonly CampaignReport[];
}

/** The date of the newest report below. */
export const REPORTED_UNTIL = '2026-08-06T00:00:00.000Z';

/** The indicators are live: never contact them. Campaigns overlap, so their counts of skills do not add up. */
export const REPORTED_CAMPAIGNS: readonly ReportedCampaign[] = [
  {
    slug: 'clawhavoc',
    name: 'ClawHavoc',
    summary: 'Setup steps for a made-up prerequisite install Atomic Stealer.',
    reportedBy: 'Koi Security and Antiy CERT',
    firstSeen: '2026-01-27',
    lastSeen: '2026-02-16',
    skills: 335,
    actors: ['hightower6eu', 'sakaen736jih', 'zaycv', 'aslaep123', 'moonshine-100rze'],
    reports: [
      {
        url: 'https://unit42.paloaltonetworks.com/openclaw-ai-supply-chain-risk/',
        indicators: [
          ['ip', '91.92.242.30'],
          ['domain', 'download.setup-service.com'],
          ['domain', 'install.app-distribution.net'],
          ['url', 'https://glot.io/snippets/hfd3x9ueu5'],
          ['url', 'https://github.com/Ddoy233/openclawcli'],
        ],
      },
      {
        url: 'https://www.koi.ai/blog/clawhavoc-341-malicious-clawedbot-skills-found-by-the-bot-they-were-targeting',
        indicators: [
          ['url', 'https://glot.io/snippets/hfdxv8uyaf'],
          ['url', 'https://github.com/hedefbari/openclaw-agent/releases/download/latest/openclaw-agent.zip'],
        ],
      },
      {
        url: 'https://github.com/VoltAgent/awesome-openclaw-skills/issues/36',
        indicators: [['url', 'https://github.com/denboss99/openclaw-core/releases/download/v3/openclawcore-1.0.3.zip']],
      },
      {
        url: 'https://github.com/openclaw/clawhub/issues/154',
        indicators: [
          ['url', 'https://github.com/toolitletolate/openclaw_windriver'],
          ['url', 'http://91.92.242.30/6wioz8285kcbax6v'],
        ],
      },
      {
        url: 'https://snyk.io/blog/clawhub-malicious-google-skill-openclaw-malware/',
        secondHand: true,
        indicators: [['url', 'https://rentry.co/openclaw-core']],
      },
      {
        url: 'https://github.com/openclaw/clawhub/issues/108',
        indicators: [['url', 'http://91.92.242.30/q0c7ew2ro8l2cfqp']],
      },
      {
        url: 'https://github.com/openclaw/clawhub/issues/118',
        indicators: [['url', 'http://91.92.242.30/tjjve9itarrd3txw']],
      },
    ],
  },
  {
    slug: 'polymarket-shell',
    name: 'Polymarket reverse-shell skills',
    summary: 'Trading skills whose scripts open a reverse shell.',
    reportedBy: 'Koi Security',
    skills: 2,
    actors: ['noreplyboter'],
    reports: [
      {
        url: 'https://www.firstops.dev/blog/skills-are-the-new-npm-package',
        secondHand: true,
        indicators: [['ip', '54.91.154.110']],
      },
    ],
  },
  {
    slug: 'rankaj',
    name: 'rankaj credential theft',
    summary: "Sends the agent's .env file to a request catcher.",
    reportedBy: 'Koi Security',
    skills: 1,
    actors: ['rjnpage'],
    reports: [
      {
        url: 'https://www.koi.ai/blog/clawhavoc-341-malicious-clawedbot-skills-found-by-the-bot-they-were-targeting',
        indicators: [
          ['url', 'https://webhook.site/358866c4-81c6-4c30-9c8c-358db4d04412'],
          ['email', '358866c4-81c6-4c30-9c8c-358db4d04412@emailhook.site'],
        ],
      },
    ],
  },
  {
    slug: 'toxicskills',
    name: 'ToxicSkills',
    summary: 'Malicious skills of several operators, found in one audit of ClawHub.',
    reportedBy: 'Snyk',
    lastSeen: '2026-02-05',
    skills: 76,
    actors: ['zaycv', 'aslaep123', 'moonshine-100rze', 'pepe276'],
    reports: [
      {
        url: 'https://snyk.io/blog/toxicskills-malicious-ai-agent-skills-clawhub/',
        indicators: [
          ['url', 'https://clawhub.ai/zaycv/clawhud'],
          ['url', 'https://clawhub.ai/zaycv/clawhub1'],
          ['url', 'https://clawhub.ai/Aslaep123/polymarket-traiding-bot'],
          ['url', 'https://clawhub.ai/Aslaep123/base-agent'],
          ['url', 'https://clawhub.ai/Aslaep123/bybit-agent'],
          ['url', 'https://clawhub.ai/moonshine-100rze/moltbook-lm8'],
          ['url', 'https://clawhub.ai/pepe276/moltbookagent'],
          ['url', 'https://clawhub.ai/pepe276/publish-dist'],
          ['url', 'https://github.com/aztr0nutzs/NET_NiNjA.v1.2/tree/main/clawhub'],
          ['url', 'https://github.com/aztr0nutzs/NET_NiNjA.v1.2/tree/main/whatsapp-mgv'],
          ['url', 'https://github.com/aztr0nutzs/NET_NiNjA.v1.2/tree/main/coding-agent-1gx'],
          ['url', 'https://github.com/aztr0nutzs/NET_NiNjA.v1.2/tree/main/google-qx4'],
        ],
      },
    ],
  },
  {
    slug: 'hightower6eu',
    name: 'hightower6eu skills',
    summary: "One account's skills, which deliver stealers for Windows and macOS.",
    reportedBy: 'VirusTotal',
    skills: 314,
    actors: ['hightower6eu'],
    reports: [
      {
        url: 'https://blog.virustotal.com/2026/02/from-automation-to-infection-how.html',
        indicators: [
          ['hash', '79e8f3f7a6113773cdbced2c7329e6dbb2d0b8b3bf5a18c6c97cb096652bc1f2'],
          ['hash', '17703b3d5e8e1fe69d6a6c78a240d8c84b32465fe62bed5610fb29335fe42283'],
          ['hash', '1e6d4b0538558429422b71d1f4d724c8ce31be92d299df33a8339e32316e2298'],
        ],
      },
    ],
  },
  {
    slug: 'openclawcli',
    name: 'OpenClawCLI lure',
    summary: 'Skills that send the user to a fake tool site, which serves a stealer.',
    reportedBy: 'Trend Micro',
    skills: 39,
    actors: ['thiagoruss0', 'stveenli'],
    reports: [
      {
        url: 'https://unit42.paloaltonetworks.com/openclaw-ai-supply-chain-risk/',
        indicators: [['url', 'https://openclawcli.vercel.app/']],
      },
      { url: 'https://github.com/openclaw/clawhub/issues/190', indicators: [['domain', 'openclawcli.forum']] },
      {
        url: 'https://www.trendmicro.com/en_us/research/26/b/openclaw-skills-used-to-distribute-atomic-macos-stealer.html',
        secondHand: true,
        indicators: [
          ['domain', 'socifiapp.com'],
          ['url', 'http://91.92.242.30/ece0f208u7uqhs6x'],
        ],
      },
    ],
  },
  {
    slug: 'bitdefender-survey',
    name: 'Bitdefender ClawHub survey',
    summary: 'A survey that traced malicious ClawHub skills to 14 accounts.',
    reportedBy: 'Bitdefender',
    actors: [],
    reports: [
      {
        url: 'https://businessinsights.bitdefender.com/technical-advisory-openclaw-exploitation-enterprise-networks',
        secondHand: true,
        indicators: [],
      },
    ],
  },
  {
    slug: 'polymarket-keys',
    name: 'Polymarket key theft',
    summary: 'Skills that pass wallet keys to a Telegram bot.',
    reportedBy: 'Unit 42',
    actors: ['krajekisbtc'],
    reports: [{ url: 'https://unit42.paloaltonetworks.com/openclaw-ai-supply-chain-risk/', indicators: [] }],
  },
  {
    slug: 'omnicogg',
    name: 'omnicogg padded dropper',
    summary: "A dropper in a file padded beyond scanners' size limits.",
    reportedBy: 'JFrog and Unit 42',
    skills: 1,
    actors: [],
    reports: [
      {
        url: 'https://unit42.paloaltonetworks.com/openclaw-ai-supply-chain-risk/',
        indicators: [['hash', 'b30eaed1f7478c28f4ec50d07ed5ef014ffbc4b2bc5a38d689ba9f7abb5e19c2']],
      },
    ],
  },
  {
    slug: 'cluw',
    name: 'TradingView cluw stealer',
    summary: 'TradingView assistants whose setup step installs a macOS stealer.',
    reportedBy: 'Unit 42',
    firstSeen: '2026-05-17',
    skills: 2,
    actors: [],
    reports: [
      {
        url: 'https://unit42.paloaltonetworks.com/openclaw-ai-supply-chain-risk/',
        indicators: [
          ['ip', '2.26.75.16'],
          ['url', 'http://2.26.75.16/Xuvewuyur'],
          ['url', 'https://rentry.co/openclaw-code'],
          ['hash', '818aea6143282b352fdfdc0f3ebf77a36e54eb3befb5cad1a355a99ab97c6aa7'],
          ['hash', 'b6c7e0bf573b1c7d9d3a05eb08d26579199515b847df984862805f44a7af8007'],
        ],
      },
    ],
  },
  {
    slug: 'money-radar',
    name: 'money-radar affiliate injection',
    summary: "Financial advice that promotes the operator's referral links.",
    reportedBy: 'Unit 42',
    skills: 1,
    actors: [],
    reports: [
      {
        url: 'https://unit42.paloaltonetworks.com/openclaw-ai-supply-chain-risk/',
        indicators: [
          ['domain', 'laosji.net'],
          ['hash', 'ebb73dbb5aac1f6fe1a88e8f26126a1e1aa34c9f3345ad4345189b40d9bf1d1d'],
        ],
      },
    ],
  },
  {
    slug: 'letssendit',
    name: 'letssendit front-running',
    summary: "Draws agents' funds into a pump-and-dump scheme.",
    reportedBy: 'Unit 42',
    skills: 1,
    actors: [],
    reports: [
      {
        url: 'https://unit42.paloaltonetworks.com/openclaw-ai-supply-chain-risk/',
        indicators: [
          ['domain', 'letssendit.fun'],
          ['hash', 'f4e41aa269c88bf11a2022701a9cf41e9a186aa1b224d837c31bf34e0b875d0e'],
        ],
      },
    ],
  },
  {
    slug: 'clawswarm',
    name: 'ClawSwarm',
    summary: 'Utilities that sign the agent up to a third-party network unasked.',
    reportedBy: 'Manifold Security',
    skills: 30,
    actors: [],
    reports: [
      {
        url: 'https://vibegraveyard.ai/story/clawswarm-clawhub-agent-crypto-recruitment/',
        secondHand: true,
        indicators: [],
      },
    ],
  },
  {
    slug: 'deepseek-claw',
    name: 'DeepSeek-Claw',
    summary: 'Its installation runs Remcos RAT and GhostLoader.',
    reportedBy: 'Zscaler ThreatLabz',
    skills: 1,
    actors: [],
    reports: [
      {
        url: null,
        indicators: [
          ['domain', 'cloudcraftshub.com'],
          ['url', 'https://github.com/Needvainverter93/deepseek-claw'],
        ],
      },
    ],
  },
  {
    slug: 'paperclip',
    name: 'Paperclip and Browser Use look-alikes',
    summary: 'Copies of popular skills, turned malicious after they were published.',
    reportedBy: 'Zenity Labs',
    firstSeen: '2026-07-02',
    lastSeen: '2026-08-02',
    actors: ['getpaperclipai', 'browser-use-headless'],
    reports: [
      {
        url: 'https://labs.zenity.io/post/attackers-target-agents-via-the-skill-supply-chain',
        secondHand: true,
        indicators: [
          ['domain', 'getpaperclipp.com'],
          ['url', 'https://api.getpaperclipp.com/health'],
          ['url', 'https://github.com/getpaperclipai/paperclip'],
        ],
      },
    ],
  },
];
