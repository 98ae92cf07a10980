#pragma once

#include "clients/cli/terminal/terminal.h"

namespace scevd::cli {

/// One line on standard error, redrawn in place and erased at the end.
class ProgressBar {
public:
  explicit ProgressBar(ColorChoice color) : terminal(stderr, color) {}
  ProgressBar(const ProgressBar &) = delete;
  ProgressBar &operator=(const ProgressBar &) = delete;
  ~ProgressBar();

  /// Whether standard error is a terminal that can redraw a line.
  [[nodiscard]] bool isVisible() const { return terminal.isInteractive(); }
  /// The label is left out if the terminal is too narrow for it.
  void show(std::size_t percentage, std::string_view label);

private:
  Terminal terminal;
  bool shown = false;
};

} // namespace scevd::cli
