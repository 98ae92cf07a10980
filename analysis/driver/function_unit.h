#pragma once

#include "analysis/engine.h"
#include "analysis/ir/stock.h"
#include "analysis/naming/origin.h"

namespace scevd {

/// Answers the questions about one function, whatever it came from.
class FunctionUnit final : public Unit {
public:
  /// The function and its origin must outlive the unit.
  FunctionUnit(llvm::Function &function, std::string name, const Origin &origin,
               llvm::ModuleSlotTracker &slots);
  ~FunctionUnit() override;

  Answer answer(const Question &question) override;
  WorkReply reckon(const WorkTask &task) override;

private:
  struct Resident;
  class Answerer;

  llvm::Function &function_;
  std::string name_;
  const Origin &origin_;
  llvm::ModuleSlotTracker &slots_;
  std::unique_ptr<Resident> resident_;
};

} // namespace scevd
