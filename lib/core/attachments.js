'use strict';
// A value that lives exactly as long as someone else's object, as in a WeakMap. It is kept in a
// private field, which no one else can see either, and which costs the collector far less.

/**
 * A constructor that returns an object makes it the `this` of its subclass, which then adds its
 * fields.
 */
class Host {
  /** @param {object} host */
  constructor(host) {
    return host;
  }
}

/**
 * @template T
 * @returns {{ get(host: unknown): T | undefined, set(host: object, value: T): void }}
 */
function createAttachment() {
  return class Attachment extends Host {
    /** @type {T | undefined} */
    #value;

    /** @param {unknown} host */
    static get(host) {
      return typeof host === 'object' && host !== null && #value in host ? host.#value : undefined;
    }

    /**
     * @param {object} host
     * @param {T} value
     */
    static set(host, value) {
      if (#value in host) host.#value = value;
      else new Attachment(host).#value = value;
    }
  };
}

module.exports = { createAttachment };
