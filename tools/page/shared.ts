// What a page's scripts share: keeping choices, and loading the site's other scripts.

declare global {
  /** Each of the site's scripts hands itself over through this. */
  var crowdsLoaded: (file: string, value: unknown) => void;
}

/** While this page holds a reader's edits, some key in the storage begins so. */
export const EDITS_KEY = `crowds ${location.pathname} `;

const loads = new Map<string, Promise<unknown>>();

globalThis.crowdsLoaded = (file, detail) => void dispatchEvent(new CustomEvent(file, { detail }));

/** A file that failed to load is tried again the next time. */
export function load<T>(file: string): Promise<T> {
  const loading =
    loads.get(file) ??
    new Promise((loaded, failed) => {
      addEventListener(file, (event) => loaded((event as CustomEvent).detail));
      // A whole script has handed itself over by the time it has loaded, and then this does nothing.
      const fail = (): void => failed(new Error(`Can't load ${file}, which must be beside the page. Try again.`));
      document.head.append(Object.assign(document.createElement("script"), { src: file, onerror: fail, onload: fail }));
    });
  loads.set(file, loading);
  loading.catch(() => loads.delete(file));
  return loading as Promise<T>;
}

/** Some browsers give a local file no storage. A choice then lasts for this page only. */
export function stored<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
