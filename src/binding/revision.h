// Written by scripts/revision.js whenever the addon is built. Do not edit.
#pragma once

constexpr char kRevision[] = "d7c03019a2ac0f3f";
