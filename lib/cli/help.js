'use strict';

module.exports = `Usage:
  aesni keygen --out FILE
  aesni encrypt|decrypt SECRET [--aad TEXT] [--out FILE] [INPUT]
  aesni encrypt SECRET [--aad TEXT] [--out FILE] --from-command -- PROGRAM [ARGUMENT...]
  aesni verify SECRET [--aad TEXT] [INPUT...]      checks files, and writes nothing
  aesni rekey SECRET NEW [--aad TEXT] [--new-aad TEXT] [--out FILE] INPUT...
  aesni encrypt|decrypt --cipher NAME --key-file FILE --iv HEX [--out FILE] [INPUT]
  aesni encrypt|decrypt --cipher NAME --password-file FILE [--iter N] [--out FILE] [INPUT]
  aesni info
  aesni bench [options]      see: aesni bench --help

SECRET is --key-file FILE, --key-env NAME, --password-file FILE or --password.
NEW is --new-key-file FILE, --new-key-env NAME, --new-password-file FILE or --new-password.

rekey puts a file under a new secret, and writes no plaintext. Without --out it replaces
INPUT, once all of it has verified. With --new-aad, NEW may be left out. A file that
is under the new secret already counts as done. verify and rekey go on after a file fails.

Without --cipher, files are in an authenticated format (Tink's AES-GCM-HKDF streaming):
any change to one is detected.

With --cipher, they are what "openssl enc -K -iv" or "openssl enc -pbkdf2" reads and
writes. These are NOT authenticated: a wrong key or a changed file can give wrong
output and no error. Use them only to exchange files with OpenSSL.

Options:
  --key-file FILE        a key as hex, base64 or raw bytes; "aesni keygen" makes one
  --key-env NAME         the environment variable that holds a key, as hex or base64
  --password-file FILE   the passphrase is its first line; keep nothing else in it
  --password             ask for the passphrase on the terminal
  --aad TEXT             context that is not stored, and must be given again to decrypt
  --new-aad TEXT         the context that rekey binds the new file to; default: --aad
  --from-command         encrypt a program's output, and complete it only if it exits 0
  --segment-size BYTES   default 1048576; with a key, give it again unless it is 65536
  --cipher NAME          aes-{128,192,256}-{cbc,ctr,cfb,cfb8,cfb1,ofb,ecb}
  --iv HEX               32 hex digits; ECB takes none
  --iter N               PBKDF2 iterations; default 10000, as in OpenSSL
  -o, --out FILE         appears only once it is complete
  -f, --force            replace an existing file, unless a pipe gave no bytes
  -q, --quiet            no progress bar, and no note about OpenSSL's or older formats
  -h, --help
  -v, --version

"-", or no INPUT or --out, means standard input or output, except that rekey needs "-".

Exit codes: 0 done, 1 internal error, 2 wrong usage, 3 unusable key or passphrase,
4 wrong secret or damaged input, 5 cannot read or write, 6 refused to overwrite, to
write to a terminal, or to read the secret and the input from one pipe or file,
7 the program of --from-command failed.
`;
