// What the addon keeps for one JavaScript thread.
#pragma once

#include "binding/job_queue.h"
#include "binding/mailbox.h"
#include "binding/slots.h"
#include "kernels/cpu.h"

namespace aesni {

struct Addon {
  explicit Addon(napi_env for_env) : env(for_env), slots(for_env), jobs(for_env, slots) {}

  Mailbox mailbox = {};
  napi_env env;
  SlotStore slots;
  JobQueue jobs;
  Scrubber* scrub = ScrubberForThisCpu();
  // Nothing runs before JavaScript has chosen a tier that this processor has.
  bool has_tier = false;
  Tier tier = Tier::kAesni;
  // JavaScript's copy of the mailbox, if it cannot see this one. See relay.h.
  napi_ref relay = nullptr;
};

}  // namespace aesni
