// Written by scripts/revision.js whenever the addon is built. Do not edit.
#pragma once

constexpr char kRevision[] = "e39ddd534ed822b8";
