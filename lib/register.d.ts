// Loaded for its effect: node:crypto's createCipheriv and createDecipheriv become those of this
// package.
export {};
