// Compiled, never run: the types under `node10`, which ignores `exports`.
import { createKey } from 'aesni';
import * as register from 'aesni/register';

export const loaded = [createKey, register];
