/** Holds a key or a private text. Printing, serialising or cloning it shows nothing, so it can't leak through a log or an error. */
export class Secret<T> {
  readonly #value: T;

  constructor(value: T) {
    this.#value = value;
  }

  reveal(): T {
    return this.#value;
  }
}
