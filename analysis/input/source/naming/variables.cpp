#include "analysis/input/source/naming/variables.h"

#include "analysis/input/source/lowering/generator.h"
#include "analysis/ir/scope_facts.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace scevd {
namespace {

bool isScalar(const llvm::Type &type) { return type.isIntOrPtrTy() || type.isFloatingPointTy(); }

/// By address, the one store in a loop. Null if the loop has another, or has it in an inner loop.
llvm::DenseMap<const llvm::Value *, llvm::StoreInst *> onlyStores(const llvm::Loop &loop,
                                                                  const llvm::LoopInfo &loops) {
  llvm::DenseMap<const llvm::Value *, llvm::StoreInst *> only;
  for (llvm::BasicBlock *block : loop.blocks())
    for (llvm::Instruction &instruction : *block)
      if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        const auto [known, isNew] = only.try_emplace(store->getPointerOperand());
        known->second = isNew && loops.getLoopFor(block) == &loop ? store : nullptr;
      }
  return only;
}

/// The temporary whose life a reference extends.
llvm::AllocaInst *temporaryOf(llvm::AllocaInst &reference) {
  for (llvm::User *user : reference.users())
    if (auto *store = llvm::dyn_cast<llvm::StoreInst>(user))
      if (auto *object = llvm::dyn_cast<llvm::AllocaInst>(store->getValueOperand());
          object != nullptr && declarationOf(*object) == nullptr)
        return object;
  return nullptr;
}

/// Replaces a probe's call by what it read. One that still reads memory has found no value.
void takeOut(llvm::WeakTrackingVH &reading) {
  auto *call = llvm::cast_or_null<llvm::CallInst>(reading);
  if (call == nullptr)
    return;
  reading = call->getOperand(1);
  call->eraseFromParent();
  auto *load = llvm::dyn_cast<llvm::LoadInst>(reading);
  if (load != nullptr && !load->getDebugLoc() &&
      llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(load->getPointerOperand())))
    llvm::RecursivelyDeleteTriviallyDeadInstructions(load);
  else if (llvm::isa<llvm::UndefValue>(reading))
    reading = nullptr;
}

bool feedsOnlyPhis(const llvm::Value &value) {
  llvm::SmallSetVector<const llvm::Value *, 8> reached;
  reached.insert(&value);
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (const llvm::User *user : reached[next]->users())
      if (reached.insert(user) && !llvm::isa<llvm::PHINode>(user))
        return false;
  return true;
}

} // namespace

Numbering::Numbering(llvm::Function &function) : values_(valuesOf(function)) {
  for (const auto [index, value] : llvm::enumerate(values_))
    indices_[value] = index;
}

ValueRef Numbering::refer(const llvm::Value *value) const {
  if (const auto found = indices_.find(value); found != indices_.end())
    return {found->second};
  const auto *global = llvm::dyn_cast_or_null<llvm::GlobalVariable>(value);
  ValueRef reference;
  if (llvm::isa_and_nonnull<llvm::ConstantInt, llvm::ConstantPointerNull>(value) ||
      (global != nullptr && !global->hasPrivateLinkage())) {
    llvm::raw_string_ostream out(reference.constant);
    value->printAsOperand(out);
  }
  return reference;
}

Variables::Variables(const Survey &survey, const Paths &paths, llvm::ArrayRef<LocatedLoop> loops,
                     llvm::Function &function,
                     const llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> &globals)
    : survey_(survey), paths_(paths), function_(function), readings_(loops.size()) {
  for (llvm::Instruction &instruction : function.getEntryBlock())
    if (const auto *declaration =
            llvm::dyn_cast_or_null<clang::VarDecl>(declarationOf(instruction)))
      add(*declaration, instruction);
  // Large structs are passed and returned by address.
  for (llvm::Argument &argument : function.args())
    for (const clang::VarDecl *declaration : survey.variables.keys())
      if (argument.getType()->isPointerTy() && declaration->getType()->isRecordType() &&
          (argument.hasStructRetAttr() ? declaration->isNRVOVariable()
                                       : llvm::isa<clang::ParmVarDecl>(declaration) &&
                                             declaration->getName() == argument.getName()))
        add(*declaration, argument);
  llvm::SmallPtrSet<llvm::Value *, 4> statics;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    for (llvm::Value *operand : instruction.operand_values())
      if (llvm::isa<llvm::Constant>(operand) && operand->getType()->isPointerTy())
        if (llvm::Value *object = llvm::getUnderlyingObject(operand);
            survey.variables.contains(globals.lookup(object)) && statics.insert(object).second)
          add(*globals.lookup(object), *object);

  const llvm::DominatorTree tree(function);
  const llvm::LoopInfo natural(tree);
  for (const auto [loop, readings] : llvm::zip(loops, readings_))
    if (loop.header != nullptr)
      plant(loop, natural, readings);
  plantPlaceholders();
}

// Even a variable with an initialiser may be unset, since a jump can pass it.
void Variables::plantPlaceholders() {
  llvm::SmallSetVector<std::uint32_t, 16> probed;
  for (const std::vector<Readings> &loop : readings_)
    for (const Readings &each : loop)
      if (each.onEntry != nullptr)
        probed.insert(each.entry);
  for (const std::uint32_t index : probed)
    if (const Entry &entry = entries_[index];
        !llvm::isa<clang::ParmVarDecl, clang::ImplicitParamDecl>(entry.declaration))
      placeholders_.plant(*entry.local, *entry.type, entry.offset);
}

void Variables::add(const clang::VarDecl &declaration, llvm::Value &home) {
  const std::optional<Path> path = paths_.of(declaration);
  if (!path)
    return;
  Entry whole{&declaration, *path, &home, llvm::dyn_cast<llvm::AllocaInst>(&home)};
  if (whole.local != nullptr && isScalar(*whole.local->getAllocatedType()))
    whole.type = whole.local->getAllocatedType();
  entries_.push_back(whole);
  if (whole.local != nullptr && path->type->isReferenceType()) {
    whole.local = temporaryOf(*whole.local);
    whole.path.type = whole.path.type.getNonReferenceType();
  }
  constexpr std::uint64_t largestFollowed = 64;
  llvm::Type *type = whole.local != nullptr ? whole.local->getAllocatedType() : nullptr;
  if (type != nullptr && type->isStructTy() &&
      function_.getDataLayout().getTypeAllocSize(type) <= largestFollowed)
    addMembers(whole, *type, 0);
}

void Variables::addMembers(const Entry &whole, llvm::Type &type, std::uint64_t offset) {
  const llvm::DataLayout &layout = function_.getDataLayout();
  if (auto *record = llvm::dyn_cast<llvm::StructType>(&type)) {
    for (const auto [index, member] : llvm::enumerate(record->elements()))
      addMembers(whole, *member, offset + layout.getStructLayout(record)->getElementOffset(index));
  } else if (isScalar(type)) {
    const Offset place{.constant = static_cast<std::int64_t>(offset),
                       .type = &type,
                       .size = static_cast<std::int64_t>(layout.getTypeAllocSize(&type))};
    if (const std::optional<Path> path = paths_.within(whole.path, place))
      entries_.push_back({whole.declaration, *path, nullptr, whole.local, &type, offset});
  }
}

llvm::Instruction *Variables::probe(const Entry &entry, llvm::BasicBlock::iterator before) {
  llvm::IRBuilder<> builder(before->getParent(), before);
  builder.SetCurrentDebugLocation({});
  llvm::Value *address = entry.local;
  if (entry.offset != 0)
    address = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), address, entry.offset);
  llvm::Value *value = builder.CreateLoad(entry.type, address);
  return builder.CreateAssumption(builder.getTrue(), llvm::OperandBundleDef("probe", value));
}

void Variables::plant(const LocatedLoop &loop, const llvm::LoopInfo &natural,
                      std::vector<Readings> &all) {
  auto *header = llvm::cast<llvm::BasicBlock>(loop.header);
  auto *end = llvm::cast_or_null<llvm::BasicBlock>(loop.end);
  const llvm::Loop &blocks = *natural.getLoopFor(header);
  llvm::BasicBlock *preheader = blocks.getLoopPreheader();
  const auto stores = onlyStores(blocks, natural);
  for (const auto [index, entry] : llvm::enumerate(entries_)) {
    const bool isThis = llvm::isa<clang::ImplicitParamDecl>(entry.declaration);
    const bool inScope = isThis || llvm::is_contained(loop.written->scope, entry.declaration);
    // A pointer or a lambda may change a variable that the loop does not name.
    const bool mentioned =
        loop.written->mentioned.contains(entry.declaration) ||
        (inScope && entry.type != nullptr && llvm::PointerMayBeCaptured(entry.local, true));
    if (!inScope && !mentioned)
      continue;
    Readings &readings = all.emplace_back(Readings{static_cast<std::uint32_t>(index), inScope});
    if (entry.type == nullptr)
      continue;
    if (inScope && preheader != nullptr)
      readings.onEntry = probe(entry, preheader->getTerminator()->getIterator());
    if (!mentioned)
      continue;
    if (inScope)
      readings.eachTrip = probe(entry, header->getFirstInsertionPt());
    if (inScope && end != nullptr)
      readings.atEnd = probe(entry, end->getFirstInsertionPt());
    if (llvm::StoreInst *store = stores.lookup(entry.local))
      readings.asSet = probe(entry, std::next(store->getIterator()));
  }
}

void Variables::collect() {
  placeholders_.remove();
  for (std::vector<Readings> &loop : readings_)
    for (Readings &each : loop)
      for (llvm::WeakTrackingVH *reading :
           {&each.onEntry, &each.eachTrip, &each.asSet, &each.atEnd})
        takeOut(*reading);
  for (const std::vector<Readings> &loop : readings_) {
    for (const Readings &each : loop) {
      if (each.onEntry != nullptr && !llvm::is_contained(holders_[each.onEntry], each.entry))
        holders_[each.onEntry].push_back(each.entry);
      if (each.eachTrip != each.onEntry)
        for (const llvm::Value *value : {each.eachTrip, each.atEnd})
          owners_.try_emplace(value, each.entry);
    }
  }
}

llvm::ArrayRef<std::uint32_t> Variables::holdersOf(const llvm::Value &value) const {
  const auto found = holders_.find(&value);
  return found == holders_.end() ? llvm::ArrayRef<std::uint32_t>() : found->second;
}

const Variables::Entry *Variables::ownerOf(const llvm::Value &value) const {
  if (const auto found = owners_.find(&value); found != owners_.end())
    return &entries_[found->second];
  return holdersOf(value).empty() ? nullptr : &entries_[holdersOf(value).front()];
}

void Variables::describe(std::size_t position, LocatedLoop &loop,
                         const Numbering &numbering) const {
  const clang::SourceManager &sources = survey_.function->getASTContext().getSourceManager();
  for (const Readings &each : readings_[position]) {
    const clang::VarDecl *declaration = entries_[each.entry].declaration;
    if (each.inScope)
      loop.notes.scope.push_back({each.entry, numbering.refer(each.onEntry)});
    const bool isTemporary =
        each.asSet != nullptr && (each.eachTrip == nullptr ||
                                  (each.eachTrip != each.onEntry && feedsOnlyPhis(*each.eachTrip)));
    const llvm::Value *eachTrip = isTemporary ? each.asSet : each.eachTrip;
    if (eachTrip == nullptr)
      continue;
    const clang::SourceLocation lastUse = survey_.variables.find(declaration)->second.back();
    loop.notes.variables.push_back(
        {.variable = each.entry,
         .eachTrip = numbering.refer(eachTrip),
         .atEnd = numbering.refer(each.atEnd),
         .changes = eachTrip != each.onEntry || (each.atEnd != nullptr && each.atEnd != eachTrip),
         .isOwn = loop.written->declared.contains(declaration),
         .usedAfter = sources.getExpansionLoc(loop.written->range.getEnd()) <
                      sources.getExpansionLoc(lastUse)});
  }
}

} // namespace scevd
