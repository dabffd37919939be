// The operations on background jobs. The mailbox's `job` names the job.
#pragma once

#include "binding/call.h"

namespace aesni {

// Takes the function to call when a job ends. It comes before each StartJob.
Result Listen(Call& call);
// As Update for a cipher's handle, and as Crypt for a key's. The input and output are arguments.
Result StartJob(Call& call);
Result CancelJob(Call& call);

}  // namespace aesni
