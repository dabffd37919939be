// Written by scripts/revision.js whenever the addon is built. Do not edit.
#pragma once

constexpr char kRevision[] = "1f806dd1d2d2a829";
