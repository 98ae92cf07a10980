#include "clients/cli/options.h"

#include <malloc.h>

using namespace scevd::cli;

int main(int count, char **arguments) {
  mallopt(M_MXFAST, 0); // Else freeing a large answer takes as long as reading it.
  std::optional<Options> options;
  try {
    options = parseCommandLine(count, arguments);
    return static_cast<int>(options ? options->command(*options) : ExitStatus::Answered);
  } catch (const std::exception &error) {
    Terminal(stderr, options ? options->color : ColorChoice::Auto).error("scev", error.what());
    return static_cast<int>(ExitStatus::BadInput);
  }
}
