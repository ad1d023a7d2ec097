// tsyringe refuses to load without this polyfill, so the rest of the code takes it from here.
import 'reflect-metadata/lite';

export { container, type InjectionToken, inject, injectable, Lifecycle, scoped } from 'tsyringe';
