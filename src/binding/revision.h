// Written by scripts/revision.js whenever the addon is built. Do not edit.
#pragma once

constexpr char kRevision[] = "a4f57308fccea77d";
