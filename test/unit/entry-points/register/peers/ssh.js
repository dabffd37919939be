'use strict';
// One end of an SSH session on stdin and stdout. The server echoes; the client sends its text and
// reads it back.
// Usage: ssh.js <client|server> <cipher>, with an IPC channel for the report.

const ssh = require('@microsoft/dev-tunnels-ssh');

const TEXT = 'A line of text. '.repeat(20_000);

async function receive(stream) {
  let text = '';
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
    text += chunk;
    if (text.length >= TEXT.length) break;
  }
  return text;
}

async function server(configuration, wire) {
  const session = new ssh.SshServerSession(configuration);
  session.credentials = {
    publicKeys: [await ssh.SshAlgorithms.publicKey.ecdsaSha2Nistp256.generateKeyPair()],
  };
  session.onAuthenticating((event) => {
    event.authenticationPromise = Promise.resolve({});
  });
  const accepted = session.acceptChannel();
  await session.connect(wire);
  const stream = new ssh.SshStream(await accepted);
  const text = await receive(stream);
  stream.write(text);
  return text;
}

async function client(configuration, wire) {
  const session = new ssh.SshClientSession(configuration);
  session.onAuthenticating((event) => {
    event.authenticationPromise = Promise.resolve({});
  });
  await session.connect(wire);
  await session.authenticate({ username: 'test' });
  const stream = new ssh.SshStream(await session.openChannel());
  stream.write(TEXT);
  return receive(stream);
}

async function main(role, cipher) {
  const configuration = new ssh.SshSessionConfiguration();
  configuration.encryptionAlgorithms.splice(0, Infinity, ssh.SshAlgorithms.encryption[cipher]);
  const text = await { client, server }[role](
    configuration,
    new ssh.NodeStream(process.stdin, process.stdout),
  );
  process.send({ intact: text === TEXT, updates: spy.updates });
}

main(...process.argv.slice(2));
