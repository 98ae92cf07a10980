#include "analysis/input/source/lowering/flags/regions.h"

#include "analysis/input/source/frontend/extensions/markers.h"
#include "analysis/input/source/lowering/flags/unknowns.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace scevd {
namespace {

llvm::StringRef markerText(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  llvm::StringRef text;
  if (call == nullptr || call->getIntrinsicID() != llvm::Intrinsic::annotation ||
      !llvm::getConstantStringInfo(call->getArgOperand(1), text) || !text.starts_with("scevd."))
    return "";
  return text;
}

Region describe(llvm::StringRef text, llvm::CallInst &marker) {
  Region region{.hasStatement = text.starts_with(Marker::Region)};
  for (const llvm::StringRef word : llvm::drop_begin(llvm::split(text, ' '))) {
    const auto [name, argument] = word.split('=');
    if (region.name.empty())
      region.name = name;
    region.words[name] = argument;
  }
  region.line = llvm::cast<llvm::ConstantInt>(marker.getArgOperand(3))->getZExtValue();
  region.test = llvm::dyn_cast<llvm::BranchInst>(marker.getParent()->getTerminator());
  return region;
}

/// The address in an item's marker. Its conversion would keep the variable in memory.
llvm::Value *takeAddress(llvm::CallInst &marker) {
  auto *conversion = llvm::dyn_cast<llvm::PtrToIntOperator>(marker.getArgOperand(0));
  llvm::Value *address = conversion != nullptr ? conversion->getPointerOperand() : nullptr;
  marker.eraseFromParent();
  if (auto *instruction = llvm::dyn_cast_or_null<llvm::Instruction>(conversion))
    instruction->eraseFromParent();
  else if (auto *global = llvm::dyn_cast_or_null<llvm::Constant>(address))
    global->removeDeadConstantUsers();
  return address;
}

/// Nothing jumps into a region or out of it, so it is what its first block dominates.
void delimit(Region &region, const llvm::DominatorTree &tree) {
  llvm::BasicBlock *first = region.test->getSuccessor(1);
  llvm::SmallVector<llvm::BasicBlock *> blocks;
  tree.getDescendants(first, blocks);
  region.blocks.insert_range(blocks);
  for (llvm::BasicBlock *last :
       llvm::predecessors(region.test->getSuccessor(0)->getSingleSuccessor())) {
    if (!region.blocks.contains(last))
      continue;
    while (last != first->getSingleSuccessor() && last->size() == 1 &&
           last->getSinglePredecessor() != nullptr &&
           last->getSinglePredecessor()->getSingleSuccessor() == last)
      last = last->getSinglePredecessor();
    region.exit = last->getTerminator();
  }
}

bool isWellFormed(const Region &region) {
  return region.test != nullptr && region.test->isConditional() &&
         region.test->getSuccessor(0)->getSingleSuccessor() != nullptr &&
         region.test->getSuccessor(1)->getSinglePredecessor() != nullptr;
}

} // namespace

bool Region::has(std::initializer_list<llvm::StringRef> names) const {
  return llvm::any_of(names, [&](llvm::StringRef each) { return words.contains(each); });
}

bool Region::lists(const llvm::Value &variable,
                   std::initializer_list<llvm::StringRef> clauses) const {
  return llvm::any_of(items, [&](const Item &item) {
    return item.address == &variable && llvm::is_contained(clauses, item.clause);
  });
}

Directives takeDirectives(llvm::Function &function) {
  Directives directives;
  if (llvm::all_of(llvm::instructions(function),
                   [](const llvm::Instruction &each) { return markerText(each).empty(); }))
    return directives;
  llvm::EliminateUnreachableBlocks(function);
  std::vector<llvm::CallInst *> markers;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (!markerText(instruction).empty())
      markers.push_back(llvm::cast<llvm::CallInst>(&instruction));

  std::vector<Region::Item> items;
  for (llvm::CallInst *marker : markers) {
    const llvm::StringRef text = markerText(*marker);
    const std::string rest = text.split(' ').second.str();
    if (text.starts_with(Marker::Item)) {
      if (llvm::Value *address = takeAddress(*marker))
        items.push_back({rest, address});
      continue;
    }
    if (text == Marker::Choice) {
      marker->replaceAllUsesWith(Unknowns(*marker, "").value(*marker->getType()));
      marker->eraseFromParent();
      continue;
    }
    Region region = describe(text, *marker);
    if (text.starts_with(Marker::Unknown) || !isWellFormed(region)) {
      directives.unknown = text.starts_with(Marker::Unknown) ? rest : "omp " + region.name;
      break;
    }
    region.items = std::exchange(items, {});
    // The entry gets a block of its own, apart from the markers of the directives within.
    llvm::BasicBlock *first = region.test->getSuccessor(1);
    llvm::SplitBlock(first, first->begin());
    region.entry = first->getTerminator();
    llvm::Value *test = region.test->getCondition();
    region.test->setCondition(llvm::ConstantInt::getFalse(function.getContext()));
    llvm::cast<llvm::Instruction>(test)->eraseFromParent();
    marker->eraseFromParent();
    directives.regions.push_back(std::move(region));
  }
  const llvm::DominatorTree tree(function);
  for (Region &region : directives.regions) {
    delimit(region, tree);
    for (const Region &around : directives.regions)
      if (around.contains(*region.test))
        region.parent = &around;
  }
  return directives;
}

} // namespace scevd
