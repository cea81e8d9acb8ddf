// Stands in for node:async_hooks in a page. The library keeps a context only for `model(…).ask`, which a page doesn't have.
export class AsyncLocalStorage {
  run<T>(_context: unknown, work: () => T): T {
    return work();
  }
}
