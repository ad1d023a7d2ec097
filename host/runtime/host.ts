import { hasSuppressions, type Settings, scanJobs } from '../../config/schema.js';
import type { WrittenSuppressions } from '../../core/findings/suppressions.js';
import { builtInIntelligence, withBuiltIn } from '../../core/intel/built-in.js';
import { createHttpClient } from '../../core/net/client.js';
import type { Store } from '../../core/store/store.js';
import type { Intelligence, PluginContext } from '../contracts/index.js';
import { divertConsole } from './divert-console.js';
import { container, type InjectionToken } from './injection.js';
import { LayerFactory, type LayerSpec } from './layer-factory.js';
import { ThreadRunner } from './layer-runner.js';
import { addsPlugins, loadPlugins } from './loader.js';
import { createLogger } from './logger.js';
import { MemoryCache } from './plugin-cache.js';
import { PluginRegistry } from './plugin-registry.js';
import { Providers } from './providers.js';
import { CachedRunner } from './result-cache/cached-runner.js';
import { SealedFolder } from './result-cache/sealed-folder.js';
import { SecondStage } from './second-stage.js';
import {
  HTTP,
  INTELLIGENCE,
  LOGGER,
  OFFLINE_RUNNER,
  SETTINGS,
  STORE,
  SUPPRESSIONS,
  type Token,
  WRITTEN_SUPPRESSIONS,
} from './tokens.js';

const NOTHING_WRITTEN: WrittenSuppressions = {
  suppressions: [],
  severities: {},
  baseline: { findings: [], unread: [] },
};

export interface HostOptions {
  /** Saves the start of a worker, and gives up stopping a layer. It has no effect once a plugin is added. */
  readonly inProcess?: boolean;
  /** The most worker threads. `scan.jobs`, unless given. */
  readonly threads?: number;
  /** Whoever opened it closes it. */
  readonly store?: Store;
  /** Unless given, the store's, or without one the built-in intelligence. */
  readonly intelligence?: Intelligence;
  /** The layers to run, in place of those that the plugins provide. */
  layers?(provided: readonly LayerSpec[]): readonly LayerSpec[];
}

export interface Host {
  resolve<Value>(token: Token<Value> | InjectionToken<Value>): Value;
  /** Adds an optional dependency, for the services that are resolved from now on. */
  provide<Value>(token: Token<Value>, value: Value): void;
  /** Ends the workers. Scans still under way are rejected. */
  close(): Promise<void>;
}

/** Loads the plugins and wires the runtime. Throws an `InputError` that names a plugin which cannot be loaded. */
export async function openHost(settings: Settings, options: HostOptions = {}): Promise<Host> {
  const { inProcess = false, threads = scanJobs(settings), store } = options;
  const isUsers = settings.system?.governs && !settings.system.namesDatabase;
  const given = options.intelligence ?? (store && isUsers ? withBuiltIn(store.intelligence) : store?.intelligence);
  const intelligence = given ?? builtInIntelligence();
  const reader = hasSuppressions(settings) ? await import('../../config/suppressions.js') : undefined;
  const written = (await reader?.readSuppressions(settings)) ?? NOTHING_WRITTEN;
  const suppressionsFor = (await reader?.loadSuppressions(settings, written)) ?? (() => undefined);
  const extended = addsPlugins(settings.plugins);
  const restoreConsole = extended ? divertConsole() : undefined;
  const plugins = await loadPlugins(settings).catch((error: unknown) => {
    restoreConsole?.();
    throw error;
  });

  const logger = createLogger(settings.log);
  const http = createHttpClient(settings.proxy, { allowHosts: settings.crawler.allow_hosts });
  const services = container.createChildContainer();
  const context: Omit<PluginContext, 'options'> = {
    logger,
    intelligence,
    http,
    cache: store?.cache ?? new MemoryCache(),
    scanText: (name, content) => services.resolve(SecondStage).run(name, content),
  };
  const factory = new LayerFactory(context);
  const thisThread = new ThreadRunner(factory, settings.scan.layer_timeout);
  const pool =
    inProcess && !extended
      ? undefined
      : new (await import('./worker-pool.js')).WorkerPool(settings, threads, given, logger);
  const runner = pool ?? thisThread;
  // A copy of a server's intelligence fills up and expires under one revision.
  const results = settings.resultCache && !options.intelligence && SealedFolder.open(settings.resultCache);

  const registry = new PluginRegistry(plugins, factory, settings.scan.layer_timeout, logger, options.layers);
  services
    .registerInstance(SETTINGS, settings)
    .registerInstance(SUPPRESSIONS, suppressionsFor)
    .registerInstance(WRITTEN_SUPPRESSIONS, written)
    .registerInstance(LOGGER, logger)
    .registerInstance(INTELLIGENCE, intelligence)
    .registerInstance(HTTP, http)
    .registerInstance(PluginRegistry, registry)
    .registerInstance(Providers, new Providers(registry, context))
    .registerInstance(ThreadRunner, thisThread)
    .registerInstance(
      OFFLINE_RUNNER,
      results ? new CachedRunner(runner, results, settings, pool === undefined) : runner,
    );
  if (store) services.registerInstance(STORE, store);

  return {
    resolve: (token) => services.resolve(token),
    provide: (token, value) => void services.registerInstance(token, value),
    async close() {
      await pool?.close();
      restoreConsole?.();
    },
  };
}
