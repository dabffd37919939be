'use strict';
// What --help prints: an overview, or one command's page.

const SECRET = `SECRET is one of:
  --key-file FILE        a key as hex, base64 or raw bytes, as from keygen
  --key-env NAME         an environment variable with a key, as hex or base64
  --password-file FILE   a passphrase, alone on the file's first line
  --password             ask for the passphrase on the terminal
`;
const AAD_AGAIN = '  --aad TEXT             the context that the file was encrypted with';
const SIZE_AGAIN =
  "  --segment-size BYTES   the file's, if it has a key and is not 1048576 or 65536";
const OUT = `  -o, --out FILE         appears only once it is complete and on the disk
  -f, --force            replace an existing file, unless a pipe gave no bytes`;
const QUIET = '  -q, --quiet            no progress bar, and no notes';
const STANDARD_STREAMS = '"-", or no INPUT or --out, means standard input or output.';

/** @param {string} command */
const openSslFormats = (
  command,
) => `To exchange files with "openssl enc -K -iv" or "openssl enc -pbkdf2":
  aesni ${command} --cipher NAME --key-file FILE --iv HEX [options] [INPUT]
  aesni ${command} --cipher NAME --password-file FILE [--iter N] [options] [INPUT]

  --cipher NAME          aes-{128,192,256}-{cbc,ctr,cfb,cfb8,cfb1,ofb,ecb}
  --iv HEX               32 hex digits; ECB takes none
  --iter N               PBKDF2 iterations; default 10000, as in OpenSSL

These formats are NOT authenticated: a wrong key or a changed file can give
wrong output and no error.
`;

const OVERVIEW = `Usage: aesni COMMAND [options]

  aesni keygen     make a key file
  aesni encrypt    encrypt a file, standard input or a program's output
  aesni decrypt    decrypt a file, and verify it
  aesni verify     check that files are whole, and write nothing
  aesni rekey      put files under a new secret or AAD
  aesni info       show the version, and what does the work on this machine
  aesni bench      compare the package with node:crypto

For example:
  aesni keygen --out backup.key
  aesni encrypt --key-file backup.key --out notes.enc notes.txt

"aesni COMMAND --help" shows a command's options, and --version the version.

Exit codes:
  0  done
  1  internal error
  2  wrong usage
  3  unusable key or passphrase
  4  wrong secret, or damaged input
  5  cannot read or write
  6  refused, since data could be lost or shown
  7  the program of --from-command failed
`;

const PAGES = new Map(
  Object.entries({
    keygen: `Usage: aesni keygen --out FILE

Writes a random key of 32 bytes as hex, which only its owner may read. It never
replaces a file.
`,
    encrypt: `Usage: aesni encrypt SECRET [options] [INPUT]
       aesni encrypt SECRET [options] --from-command -- PROGRAM [ARGUMENT...]

Encrypts into a format in which any change is detected.
${STANDARD_STREAMS}

${SECRET}
Options:
${OUT}
  --from-command         encrypt a program's output; complete it only on exit 0
  --aad TEXT             context that is not stored, and is needed to decrypt
  --segment-size BYTES   default 1048576; with a key, any other size but 65536
                         is needed to decrypt
${QUIET}

${openSslFormats('encrypt')}`,
    decrypt: `Usage: aesni decrypt SECRET [options] [INPUT]

Decrypts, and writes only what it has verified. Only its owner may read --out.
${STANDARD_STREAMS}

${SECRET}
Options:
${OUT}
${AAD_AGAIN}
${SIZE_AGAIN}
${QUIET}

${openSslFormats('decrypt')}`,
    verify: `Usage: aesni verify SECRET [options] [FILE...]

Checks that each file is whole and authentic, and writes nothing. It goes on
after a failure, and names each file that failed. "-", or no FILE, means
standard input.

${SECRET}
Options:
${AAD_AGAIN}
${SIZE_AGAIN}
${QUIET}
`,
    rekey: `Usage: aesni rekey SECRET NEW [options] FILE...

Puts each file under a new secret, and writes no plaintext. A file is replaced
once all of it has verified. One that is under the new secret already counts as
done, so an interrupted run can be repeated.

${SECRET}
NEW is --new-key-file FILE, --new-key-env NAME, --new-password-file FILE or
--new-password. With --new-aad it may be left out.

Options:
${AAD_AGAIN}
  --new-aad TEXT         the context for the new file; default: that of --aad
${SIZE_AGAIN}
  -o, --out FILE         write there, and keep the one input, which may be "-"
  -f, --force            let --out replace an existing file
${QUIET}
`,
    info: `Usage: aesni info

Shows the version, the backend and why it was chosen, and the number of threads.
`,
  }),
);

/** @param {string | undefined} command */
const helpFor = (command) => PAGES.get(command ?? '') ?? OVERVIEW;

module.exports = { helpFor };
