// Each scenario returns only if all its checks hold.
#pragma once

#include "support/messages.h"

namespace aesni {

void SweepLengths(Tier tier);
void SweepGcm(Tier tier);
void SweepSectors(Tier tier);
void SweepStealing(Tier tier);
void SweepRoom(Tier tier);
void MixBatches(Tier tier);

void SplitRuns(Tier tier);
void ShareKeys(Tier tier);
void CancelJobs(Tier tier);
void WithdrawTasks(Tier tier);

}  // namespace aesni
