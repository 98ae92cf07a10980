#pragma once

#include <stdexcept>

/// Nothing catches the exception, so libFuzzer reports it and saves the input.
inline void require(bool holds, const char *property) {
  if (!holds)
    throw std::logic_error(property);
}
