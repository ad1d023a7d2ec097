import type { SkillFile } from '../skill/skill.js';
import { decodeBytes } from './decode-bytes.js';
import { type DecodedViews, decodedViews } from './decoded-views.js';
import { type EmbeddedText, embeddedText } from './embedded/embedded-text.js';
import { undrawnSpans } from './embedded/svg.js';
import { extractIndicators } from './extract-indicators.js';
import type { Indicator } from './indicator.js';
import { type Language, languageOf } from './language.js';
import { lineIndex, mergedSpans, type Span } from './line-index.js';
import { type McpText, mcpText } from './mcp/mcp-text.js';
import { normalize, unifyLineEnds } from './normalize.js';
import { hiddenSpans, markdownRegions, type Region } from './regions.js';
import { readingsOf } from './undecoded.js';
import type { TextView } from './view.js';

export interface LocatedIndicator extends Indicator {
  readonly view: TextView;
  readonly offset: number;
}

/** A file of a skill as text. Each part is computed on first use. */
export class SkillDocument {
  #embedded?: EmbeddedText | null;
  #source?: string;
  #own?: TextView;
  #decoded?: DecodedViews;
  #language?: Language;
  #regions?: readonly Region[];
  #hidden?: readonly Span[];
  #indicators?: readonly LocatedIndicator[];
  #readings?: readonly SkillDocument[];
  #mcp?: McpText;

  constructor(readonly file: SkillFile) {}

  get path(): string {
    return this.file.path;
  }

  /** The text as saved, invisible characters and all. For an image, a document or a program, the text found in it. */
  get source(): string {
    this.#source ??= this.#found?.source ?? unifyLineEnds(decodeBytes(this.file.bytes));
    return this.#source;
  }

  /** The normalised text. Offsets in `regions` and `hidden` are into this view. */
  get own(): TextView {
    if (!this.#own) {
      const text = this.#found?.normalized ?? normalize(this.source);
      this.#own = this.#onFileLines({ text, encodings: [], lineAt: lineIndex(text) });
    }
    return this.#own;
  }

  /**
   * This document and, if stray bytes of it did not decode, the same with each thing that they may have meant. What
   * describes an MCP server is read as prose besides, and not instead: a list of tools must not hide the file's hooks.
   */
  get readings(): readonly SkillDocument[] {
    if (!this.#readings) {
      const texts = [this, ...(this.#found ? [] : readingsOf(this.source)).map((text) => this.#readAs(text))];
      this.#readings = [...texts, ...(this.#found ? [] : texts.flatMap((text) => text.#asShownToModel()))];
    }
    return this.#readings;
  }

  /** Set in the reading of a `tools/list` reply or a `server.json` as prose. */
  get mcp(): McpText | undefined {
    return this.#mcp;
  }

  #asShownToModel(): SkillDocument[] {
    const shown = mcpText(this.source);
    if (!shown) return [];
    const reading = new SkillDocument(this.file);
    [reading.#mcp, reading.#embedded, reading.#regions] = [shown, shown, shown.regions];
    return [reading];
  }

  #readAs(text: string): SkillDocument {
    const reading = new SkillDocument(this.file);
    reading.#source = text;
    return reading;
  }

  /** The file's own text first, then whatever was encoded in it, and then the same for its other readings. */
  get views(): readonly TextView[] {
    return this.readings.flatMap(({ own, decoded }) => [own, ...decoded.views]);
  }

  get decoded(): DecodedViews {
    if (!this.#decoded) {
      const { views, exhausted } = decodedViews(this.source, { ...this.own, lineAt: lineIndex(this.own.text) });
      this.#decoded = {
        views: views.map((view) => this.#onFileLines(view)),
        exhausted: exhausted || this.#found?.exhausted === true,
      };
    }
    return this.#decoded;
  }

  get language(): Language {
    this.#language ??= this.#found?.language ?? languageOf(this.path, this.own.text);
    return this.#language;
  }

  /** Empty unless the text is Markdown or plain prose. */
  get regions(): readonly Region[] {
    this.#regions ??= this.language === 'markdown' ? markdownRegions(this.own.text) : [];
    return this.#regions;
  }

  /** What a person who opens the file does not see, in order and with no overlap. */
  get hidden(): readonly Span[] {
    this.#hidden ??= mergedSpans([
      ...(this.#found?.hidden ?? []),
      ...(this.language === 'markdown' || this.language === 'markup' ? hiddenSpans(this.own.text) : []),
      ...(this.language === 'markup' && this.own.text.includes('<svg') ? undrawnSpans(this.own.text) : []),
    ]);
    return this.#hidden;
  }

  get indicators(): readonly LocatedIndicator[] {
    // A name with a letter missing is somebody else's, so only the file as it decoded names anything.
    this.#indicators ??= [this.own, ...this.decoded.views].flatMap((view) =>
      extractIndicators(view.text).map(({ type, value, offset, defanged }) => ({
        type,
        value,
        file: this.path,
        line: view.lineAt(offset),
        mentioned: defanged,
        view,
        offset,
      })),
    );
    return this.#indicators;
  }

  get #found(): EmbeddedText | null {
    if (this.#embedded === undefined) this.#embedded = embeddedText(this.file) ?? null;
    return this.#embedded;
  }

  /** The lines of text that was found in a file, or taken from it, are not the file's own. */
  #onFileLines(view: TextView): TextView {
    const lines = this.#found?.lines ?? this.file.declarations?.map(({ line }) => line);
    return lines ? { ...view, lineAt: (offset) => lines[view.lineAt(offset) - 1] ?? 1 } : view;
  }
}
