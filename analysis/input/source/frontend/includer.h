#pragma once

#include "analysis/input/source/frontend/command/database.h"

namespace scevd {

struct Includer {
  std::string file;
  /// Of the `#include` in it that first leads to the header.
  std::size_t offset = 0;
};

/// A source file whose compile enters the requested header: the request's own choice, one of the
/// same name, or else the database's nearest. The result is kept until a file that decided it
/// changes.
std::optional<Includer> findIncluder(const SourceRequest &request, const Database &database,
                                     Files &files, Dependencies &dependencies);

/// The source files whose `#include` lines may lead to the requested header. Likewise kept.
std::vector<std::string> possibleIncluders(const SourceRequest &request, const Database &database,
                                           Files &files, Dependencies &dependencies);

} // namespace scevd
