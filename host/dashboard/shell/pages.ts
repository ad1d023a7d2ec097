import type { ComponentType } from 'preact';
import type { Permission } from '../../../core/access/permissions.js';
import type { Address } from './address.js';

export interface PageEntry {
  /** The page answers `#/name` and `#/name/ID`. */
  readonly name: string;
  readonly title: string;
  /** Any one of these opens the page. */
  readonly permissions: readonly Permission[];
  readonly View: ComponentType<Address>;
}

/** In the order of the navigation. The first one that a role may open is its home. */
export const PAGES: readonly PageEntry[] = [];
