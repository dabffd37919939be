// Written by scripts/revision.js whenever the addon is built. Do not edit.
#pragma once

constexpr char kRevision[] = "6481973b31f22e09";
