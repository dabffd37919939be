// What a native peer gives to server.cc. crates/lib.rs has the same layout, less the last field.
#pragma once

#include <cstddef>
#include <cstdint>

constexpr int kTagBytes = 16;

// Lives as long as the process. A tag follows its ciphertext, and the output has room for one.
struct Message {
  const char *peer, *mode;
  bool encrypt;
  size_t length, key_length;
  uint8_t *key, *iv, *input, *output;
  size_t sector_size;  // 0, unless the message is a run of XTS sectors
};

// Expands the key, and returns a job for Call.
extern "C" void* Prepare(const Message* message);
// One whole message: sets the IV, and makes or verifies any tag. A failure ends the process.
extern "C" void Call(void* job);
