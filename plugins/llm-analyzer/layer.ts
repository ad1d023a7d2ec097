import { setMaxListeners } from 'node:events';
import type { DetectionLayer, LayerInput, LayerOutput, PluginContext } from '../../host/contracts/index.js';
import { findingOf, MODEL_RULE } from './findings.js';
import { Model, type Usage } from './model.js';
import { divide, type Part } from './parts.js';
import { INSTRUCTIONS, promptFor, summaryOf } from './prompt.js';
import { withProviderDefaults } from './provider-defaults.js';
import { readingOrder } from './reading-order.js';
import type { Claim } from './reply-schema.js';
import type { LlmOptions } from './settings.js';

const OVER_BUDGET = 'the model did not read all of it: the skill is past SVC_LLM_MAX_PARTS parts of SVC_LLM_PART_SIZE';
const OUT_OF_TIME = 'the model did not read all of it in time (SVC_SCAN_LAYER_TIMEOUT)';
/** The layer stops this long before the host would stop it, to hand over what it has. */
const MARGIN_MS = 250;

const tokensOf = ({ inputTokens, outputTokens }: Usage) => `${inputTokens} input and ${outputTokens} output tokens`;

export class LlmAnalyzerLayer implements DetectionLayer {
  readonly rules = [MODEL_RULE];
  readonly revision = INSTRUCTIONS;
  readonly idle: string | undefined;
  private readonly options: LlmOptions;
  private readonly model: Model;

  constructor({ options, http, cache }: PluginContext<LlmOptions>) {
    this.options = withProviderDefaults(options);
    const lacksKey = options.provider !== 'claude' && options.api_key.trim() === '';
    this.idle = lacksKey ? 'no key is set (SVC_LLM_API_KEY)' : undefined;
    this.model = new Model(this.options, http, cache);
  }

  async scan(input: LayerInput): Promise<LayerOutput> {
    const { skip_below_risk, part_size, max_parts, model } = this.options;
    if (this.idle) return { skipped: this.idle };
    if (input.score < skip_below_risk) {
      return { skipped: `the risk score so far is below ${skip_below_risk} (SVC_LLM_SKIP_BELOW_RISK)` };
    }
    const { parts, overflow } = divide(readingOrder(input), part_size, max_parts);
    if (parts.length === 0) return { skipped: 'the skill has no text' };

    const usage: Usage = { inputTokens: 0, outputTokens: 0, cachedParts: 0 };
    const answers = await this.read(parts, input, usage).catch((error: Error) => {
      throw usage.inputTokens > 0 ? new Error(`${error.message}; ${tokensOf(usage)}`) : error;
    });
    if (answers.size === 0) throw new Error('the model did not answer in time (SVC_SCAN_LAYER_TIMEOUT)');

    const drafts = [...answers].flatMap(([part, claims]) => claims.map((claim) => findingOf(claim, part, model)));
    const findings = drafts.filter((draft) => draft !== undefined);
    const discarded = drafts.length - findings.length;
    const late = parts.filter((part) => !answers.has(part)).flat();
    const unread = new Map(late.map(({ document }) => [document.path, OUT_OF_TIME]));
    for (const file of overflow) unread.set(file, OVER_BUDGET);
    return {
      findings,
      unread: [...unread].map(([file, reason]) => ({ file, reason })),
      note: [
        `${model}: ${tokensOf(usage)}`,
        `parts read: ${answers.size} (${usage.cachedParts} from the cache)`,
        ...(discarded > 0 ? [`findings discarded for a quote that is not in the skill: ${discarded}`] : []),
      ].join('; '),
    };
  }

  /** The parts that were answered in time. The first failure ends the other requests, and rejects. */
  private async read(parts: readonly Part[], input: LayerInput, usage: Usage): Promise<Map<Part, readonly Claim[]>> {
    const ending = new AbortController();
    setMaxListeners(0, ending.signal);
    const limit = { signal: ending.signal, deadline: input.deadline - MARGIN_MS };
    const timer = setTimeout(() => ending.abort(), Math.max(0, limit.deadline - Date.now()));
    const summary = summaryOf(input);
    const answers = new Map<Part, readonly Claim[]>();
    const waiting = parts.values();
    const work = async () => {
      for (const part of waiting) answers.set(part, await this.model.ask(promptFor(summary, part), usage, limit));
    };
    try {
      await Promise.all(Array.from({ length: Math.min(this.options.concurrency, parts.length) }, work));
    } catch (error) {
      if (!ending.signal.aborted) throw error;
    } finally {
      clearTimeout(timer);
      ending.abort();
    }
    return answers;
  }
}
