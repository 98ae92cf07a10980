#pragma once

#include "analysis/ir/aliasing.h"
#include "analysis/ir/evidence.h"
#include "analysis/ir/memory.h"
#include "analysis/ir/scope_facts.h"

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace scevd {

/// A copy of a function in the form that our analysis needs. It is for reading, not for running.
///
/// - It makes no promise to terminate, so no count silently rests on `mustprogress`.
/// - Loads of constants are folded, and memory that a loop cannot change is read before it.
/// - It carries the facts of a wider scope.
/// - Each loop has one preheader and one latch. Headers stay as they are, and so do trip counts.
class WorkingCopy {
public:
  /// Of its values. Copying them takes a quarter of the time, and only LLVM's notation needs them.
  enum class Names : std::uint8_t { Kept, Dropped };

  /// A hopeful copy ignores the writes that nothing shows. What it gives is likely, and not proved.
  enum class Outlook : std::uint8_t { Certain, Hopeful };

  /// Memory is also promoted for the sake of `focus`, a value of `written`. The copy knows
  /// nothing that takes more than the trust that is `given`.
  explicit WorkingCopy(llvm::Function &written, const llvm::Value *focus = nullptr,
                       llvm::ArrayRef<Fact> facts = {}, Trust given = Trust::All,
                       Names names = Names::Kept, Outlook outlook = Outlook::Certain);
  WorkingCopy(const WorkingCopy &) = delete;
  WorkingCopy &operator=(const WorkingCopy &) = delete;

  [[nodiscard]] llvm::Function &function() const { return *function_; }
  [[nodiscard]] Analyses &analyses() { return analyses_; }
  [[nodiscard]] const Analyses &analyses() const { return analyses_; }
  /// Whether anything in it rests on a Trust.
  [[nodiscard]] bool restsOnTrust() const { return restsOnTrust_ || believesFacts_; }
  [[nodiscard]] bool believesFacts() const { return believesFacts_; }
  [[nodiscard]] const MemoryNotes &memory() const { return memory_; }

  /// Whether a wider scope has shown that the writer changes nothing that the load may ever read.
  /// Of a call, it may only have shown that for one trip's address.
  [[nodiscard]] bool spares(const llvm::Instruction &writer, const llvm::LoadInst &load) const {
    return llvm::isa<llvm::StoreInst>(writer) && aliasing_.isSpared(writer, load);
  }

  [[nodiscard]] bool isHopeful() const { return outlook_ == Outlook::Hopeful; }
  /// Whether this copy is hopeful, and takes it that the writer leaves alone what is read.
  bool hopes(const llvm::Instruction &writer, const llvm::Instruction &reader);
  /// Whether the code in sight shows that the writer changes what is read.
  bool isShown(const llvm::Instruction &writer, const llvm::Instruction &reader);
  /// Whether code that may run at any time writes what is read.
  bool isInterrupted(const llvm::Instruction &reader);
  bool mayChange(const llvm::Instruction &writer, const llvm::LoadInst &load);
  /// Also for a load that was added. Sets `usedTypes` if only strict aliasing says that it does
  /// not.
  bool mayChange(const llvm::Instruction &writer, const llvm::LoadInst &load, bool &usedTypes);

  /// What became of a value or block of the written function.
  [[nodiscard]] llvm::Value *copyOf(const llvm::Value &written) const;
  /// The value or block that this one copies; null for one that was added.
  [[nodiscard]] const llvm::Value *writtenOf(const llvm::Value &copy) const;
  /// The copy of a load itself, whatever has replaced it.
  [[nodiscard]] const llvm::LoadInst &cloneOf(const llvm::LoadInst &written) const {
    return *loads_.lookup(&written);
  }

  /// Whether the memory that a load of the written function reads holds `value` on entry to `loop`.
  /// Sets `usedTypes` if that takes strict aliasing.
  bool holdsOnEntry(const llvm::LoadInst &written, const llvm::Value &value, const llvm::Loop &loop,
                    bool &usedTypes);

  /// What an earlier access shows that a load of the copy gives; null if none does. Sets
  /// `usedTypes` likewise.
  llvm::Value *earlierValueOf(llvm::LoadInst &load, bool &usedTypes);

private:
  struct Erase {
    void operator()(llvm::Function *function) const { function->eraseFromParent(); }
  };

  void learn(llvm::Function &written, llvm::ArrayRef<Fact> facts, Trust given);
  void weighCalls(Trust given);
  Evidence &evidence();
  using Verdict = bool (Evidence::*)(const llvm::Instruction &, const llvm::Instruction &, bool);
  bool ask(Verdict verdict, const llvm::Instruction &writer, const llvm::Instruction &reader);

  llvm::Function &written_;
  Outlook outlook_;
  std::vector<Fact> factsOfWrites_;
  std::optional<Evidence> evidence_;

  llvm::ValueToValueMapTy copies_;
  std::unique_ptr<llvm::Function, Erase> function_;
  /// Nothing is erased from the copy, so these addresses are never reused.
  llvm::DenseMap<const llvm::Value *, const llvm::Value *> originals_;
  llvm::DenseMap<const llvm::Value *, const llvm::LoadInst *> loads_;
  Analyses analyses_;
  Aliasing aliasing_;
  MemoryNotes memory_;
  bool restsOnTrust_ = false;
  bool believesFacts_ = false;
};

} // namespace scevd
