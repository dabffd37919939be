// Loaded for its effect: crypto.subtle's AES runs on this package.
export {};
