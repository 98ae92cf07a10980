#pragma once

// The door to the scopes beyond one function. This header is itself free of LLVM.

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace scevd {

/// All that one file defines.
struct WholeModule {
  /// IR text, or the bitcode of CompiledSource::module.
  std::string bytes;
  bool fromSource = false;
};

/// What a Question may carry, by the name of a function's unit. Each function with loops has an
/// entry.
using FactsByFunction = std::map<std::string, std::string>;

/// Before the mark of an indirect call, it makes the key of another kind of entry: a line for each
/// function of which the call is sure to run one, with the index of its module, a colon and its
/// name.
inline constexpr char targetsPrefix = '\n';

/// With LLVM's words on a text that it does not accept.
struct InvalidIr : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Takes entries of a result before all are found. It first gets an empty one for each that will
/// come, and then each as it will be in the result, where none is empty.
using EarlyFacts = std::function<void(FactsByFunction)>;

/// Finds what callers, callees and stores say about each function with loops, module by module.
/// There is one module, unless they are the whole program. Throws InvalidIr, and std::runtime_error
/// if they do not link. `early` is called only for one file of IR.
std::vector<FactsByFunction> widen(const std::vector<WholeModule> &modules, bool wholeProgram,
                                   const EarlyFacts &early);

} // namespace scevd
