#include "analysis/driver/knowledge.h"

#include "analysis/ir/declared.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <set>

namespace scevd {
namespace {

/// ", such as strlen", or nothing.
std::string examplesOf(Trust kind, llvm::ArrayRef<llvm::BasicBlock *> blocks) {
  constexpr std::size_t mostNames = 3;
  std::set<std::string> names;
  for (const llvm::BasicBlock *block : blocks)
    for (const llvm::Instruction &instruction : *block)
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
          call != nullptr && trustIn(*call) == kind && names.size() < mostNames) {
        const std::string name = llvm::demangle(trustedName(*call->getCalledFunction()));
        names.insert(name == "__ctype_b_loc" ? "those of <ctype.h>"
                                             : name.substr(0, name.find('(')));
      }
  return names.empty() ? "" : ", such as " + llvm::join(names, " and ");
}

} // namespace

Knowledge::Knowledge(std::vector<Fact> ofFile, std::vector<Fact> ofProgram) {
  for (const Fact &fact : ofProgram.empty() ? ofFile : ofProgram)
    if (fact.kind == Fact::Kind::Passed)
      calls[fact.second].push_back(fact);
  for (std::vector<Fact> *facts : {&ofFile, &ofProgram})
    std::erase_if(*facts, [](const Fact &fact) { return fact.kind == Fact::Kind::Passed; });
  if (ofProgram == ofFile)
    ofProgram.clear();
  if (std::ranges::count(ofProgram, Fact::Kind::TrustBroken, &Fact::kind) > 0)
    std::erase_if(ofFile, [](const Fact &fact) { return fact.trust != Trust::None; });
  llvm::copy_if(ofProgram, std::back_inserter(inFunction),
                [](const Fact &fact) { return fact.kind == Fact::Kind::Replaced; });
  if (!ofProgram.empty())
    llvm::append_range(inProgram = std::move(ofProgram), ofFile);
  if (!ofFile.empty())
    llvm::append_range(inFile = std::move(ofFile), inFunction);
}

Trust Knowledge::trustFor(const llvm::Function &function) const {
  Trust all = Trust::None;
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      all |= factMarkOf(*call) ? Trust::Declared : trustIn(*call);
  for (const Fact &fact : llvm::concat<const Fact>(inFile, inProgram))
    all |= fact.trust;
  return all;
}

std::vector<Assumption> assumptionsOf(Trust trust, llvm::ArrayRef<llvm::CallBase *> marks,
                                      llvm::ArrayRef<llvm::BasicBlock *> blocks) {
  std::vector<Assumption> assumptions;
  if (any(trust & Trust::Declared)) {
    llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> facts;
    for (const llvm::CallBase *mark : marks)
      facts.insert(factMarkOf(*mark).value().fact.text());
    assumptions.push_back({Code::Declared, "Rests on what is declared" +
                                               std::string(facts.empty() ? "" : ": ") +
                                               llvm::join(facts, "; ") + "."});
  }
  if (any(trust & Trust::Library))
    assumptions.push_back(
        {Code::Library, "Assumes that nobody replaces or hooks the library's functions" +
                            examplesOf(Trust::Library, blocks) + "."});
  if (any(trust & Trust::NoInterposition))
    assumptions.push_back(
        {Code::NoInterposition, "Assumes that no other module replaces this file's functions" +
                                    examplesOf(Trust::NoInterposition, blocks) + "."});
  return assumptions;
}

} // namespace scevd
