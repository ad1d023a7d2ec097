import type { SkillFile } from '../skill/skill.js';
import { decodeBytes } from './decode-bytes.js';
import { type DecodedViews, decodedViews } from './decoded-views.js';
import { embeddedText } from './embedded-text.js';
import { extractIndicators } from './extract-indicators.js';
import type { Indicator } from './indicator.js';
import { type Language, languageOf } from './language.js';
import { lineIndex, type Span } from './line-index.js';
import { normalize, unifyLineEnds } from './normalize.js';
import { hiddenSpans, markdownRegions, type Region } from './regions.js';
import type { TextView } from './view.js';

export interface LocatedIndicator extends Indicator {
  readonly view: TextView;
  readonly offset: number;
}

/** A file of a skill as text. Each part is computed on first use. */
export class SkillDocument {
  #source?: string;
  #own?: TextView;
  #decoded?: DecodedViews;
  #language?: Language;
  #regions?: readonly Region[];
  #hidden?: readonly Span[];
  #indicators?: readonly LocatedIndicator[];

  constructor(readonly file: SkillFile) {}

  get path(): string {
    return this.file.path;
  }

  /** The text as saved, invisible characters and all. For a file that is not text, the text found in it. */
  get source(): string {
    this.#source ??= unifyLineEnds(this.file.type === 'text' ? decodeBytes(this.file.bytes) : embeddedText(this.file));
    return this.#source;
  }

  /** The normalised text. Offsets in `regions` and `hidden` are into this view. */
  get own(): TextView {
    if (!this.#own) {
      const text = normalize(this.source);
      this.#own = { text, encodings: [], lineAt: this.file.type === 'text' ? lineIndex(text) : () => 1 };
    }
    return this.#own;
  }

  /** The file's own text first, then whatever was encoded in it. */
  get views(): readonly TextView[] {
    return [this.own, ...this.decoded.views];
  }

  get decoded(): DecodedViews {
    this.#decoded ??= decodedViews(this.source, this.own);
    return this.#decoded;
  }

  get language(): Language {
    this.#language ??= this.file.type === 'text' ? languageOf(this.path, this.own.text) : 'code';
    return this.#language;
  }

  /** Empty unless the file is Markdown or plain text. */
  get regions(): readonly Region[] {
    this.#regions ??= this.language === 'markdown' ? markdownRegions(this.own.text) : [];
    return this.#regions;
  }

  get hidden(): readonly Span[] {
    this.#hidden ??= this.language === 'markdown' || this.language === 'markup' ? hiddenSpans(this.own.text) : [];
    return this.#hidden;
  }

  get indicators(): readonly LocatedIndicator[] {
    this.#indicators ??= this.views.flatMap((view) =>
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
}
