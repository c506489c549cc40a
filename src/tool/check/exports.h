#pragma once

/* Lists the symbols that a shared library defines, up to a NULL, without running any of it. Exits
 * with the cause if `path` is not a complete library for this machine. */
const char **read_exports(const char *path);
