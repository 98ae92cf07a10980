#include "analysis/input/source/naming/spellings.h"

#include "analysis/input/source/unit/pointer_groups.h"
#include "analysis/ir/pieces.h"
#include "analysis/ir/tags.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>

#include <map>

namespace scevd {
namespace {

constexpr std::size_t mostWays = 3;
constexpr std::size_t mostReads = 5;

/// A path, and what it takes to be true.
struct Way {
  Path path;
  Spelling spelling;

  void require(const Way &other) {
    llvm::append_range(spelling.needs, other.spelling.needs);
    llvm::append_range(spelling.reads, other.spelling.reads);
    llvm::append_range(spelling.hiddenAt, other.spelling.hiddenAt);
  }
};

/// The small constant that the value adds to its first operand, with no signed wrap.
std::optional<std::int64_t> addedBy(const llvm::Value &value) {
  const bool subtracts = llvm::isa<llvm::SubOperator>(value);
  if (!subtracts && !llvm::isa<llvm::AddOperator>(value))
    return std::nullopt;
  const auto &sum = llvm::cast<llvm::OverflowingBinaryOperator>(value);
  const auto *added = llvm::dyn_cast<llvm::ConstantInt>(sum.getOperand(1));
  if (added == nullptr || !sum.hasNoSignedWrap() || !added->getValue().isSignedIntN(16))
    return std::nullopt;
  return subtracts ? -added->getSExtValue() : added->getSExtValue();
}

class Speller {
public:
  Speller(const Variables &variables, const Paths &paths, const Numbering &numbering,
          const llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> &globals,
          llvm::ArrayRef<Held> arguments)
      : variables_(variables), paths_(paths), numbering_(numbering), globals_(globals),
        arguments_(arguments) {
    for (const auto [index, entry] : llvm::enumerate(variables.entries()))
      if (entry.home != nullptr)
        homes_.emplace(entry.home, index);
  }

  /// Strips one offset after another from the address, and tries each base that has a name.
  const std::vector<Way> &waysToRead(const llvm::LoadInst &load) {
    const auto [known, isNew] = ways_.try_emplace(&load);
    if (!isNew || !load.isSimple() || !load.getType()->isIntOrPtrTy())
      return known->second;
    const llvm::DataLayout &layout = load.getDataLayout();
    Offset offset{.type = load.getType(),
                  .size = static_cast<std::int64_t>(layout.getTypeAllocSize(load.getType())),
                  .isTruth = load.hasMetadata(llvm::LLVMContext::MD_range),
                  .isCell = hasTag(load, Tag::Cell)};
    Way ofIndices;
    std::vector<Way> ways;
    for (const llvm::Value *base = load.getPointerOperand(); base != nullptr;
         base = strip(*base, layout, offset, ofIndices)) {
      const auto add = [&](const Way &from, const std::optional<Path> &path) {
        if (!path || ways.size() == mostWays)
          return;
        Way way{*path, from.spelling};
        way.require(ofIndices);
        for (const clang::NamedDecl *root : {from.path.root, path->root})
          if (const auto *global = llvm::dyn_cast_or_null<clang::VarDecl>(root);
              global != nullptr && global->hasGlobalStorage())
            llvm::append_range(way.spelling.hiddenAt, paths_.scopes().loopsLacking(*global));
          else if (root != nullptr)
            llvm::append_range(way.spelling.hiddenAt, paths_.scopes().loopsHiding(*root));
        way.spelling.reads.push_back(*numbering_.refer(&load).index);
        way.spelling.identity +=
            "/" + std::to_string(offset.constant) + ":" + path->text + path->owner;
        if (way.spelling.reads.size() <= mostReads)
          ways.push_back(std::move(way));
      };
      for (const Way &object : objectsAt(*base))
        add(object, paths_.within(object.path, offset));
      for (const Way &pointer : namesOf(*base))
        add(pointer, paths_.behind(pointer.path, offset));
    }
    return known->second = std::move(ways);
  }

  /// In the names of the parameters and the globals.
  std::vector<Path> objectsBehind(const llvm::Value &pointer, const llvm::DataLayout &layout) {
    std::vector<Path> objects;
    Offset offset{
        .type = llvm::Type::getVoidTy(pointer.getContext()), .size = -1, .objects = &objects};
    Way ofIndices;
    for (const llvm::Value *base = &pointer;
         base != nullptr && objects.empty() && offset.indices.empty();
         base = strip(*base, layout, offset, ofIndices)) {
      for (const Way &object : objectsAt(*base))
        if (objects.empty() && !llvm::isa<llvm::AllocaInst>(base))
          (void)paths_.within(object.path, offset);
      for (const Way &name : namesOf(*base))
        if (objects.empty() && llvm::all_of(name.spelling.needs, [&](const Held &need) {
              return !need.value.index ||
                     std::ranges::count(arguments_, need.variable, &Held::variable) > 0;
            }))
          (void)paths_.behind(name.path, offset);
    }
    return objects;
  }

private:
  std::vector<Way> objectsAt(const llvm::Value &address) {
    std::vector<Way> objects;
    for (const auto &[_, index] : llvm::make_range(homes_.equal_range(&address)))
      objects.push_back({variables_.entries()[index].path, {.needs = {{index}}}});
    const clang::VarDecl *global = globals_.lookup(&address);
    if (global != nullptr && !global->isStaticLocal())
      if (const std::optional<Path> path = paths_.of(*global))
        objects.push_back({*path, {.identity = address.getName().str()}});
    return objects;
  }

  std::vector<Way> namesOf(const llvm::Value &value) {
    std::vector<Way> names;
    if (const ValueRef reference = numbering_.refer(&value); reference.index) {
      llvm::SmallSetVector<std::uint32_t, 4> holders;
      for (const Held &argument : arguments_)
        if (argument.value.index == reference.index)
          holders.insert(argument.variable);
      holders.insert_range(variables_.holdersOf(value));
      for (const std::uint32_t holder : holders)
        names.push_back({variables_.entries()[holder].path, {.needs = {{holder, reference}}}});
    }
    if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(&value); load && depth_ < mostReads) {
      ++depth_;
      llvm::append_range(names, waysToRead(*load));
      --depth_;
    }
    return names;
  }

  /// The address that this one is an offset from; null if there is none that can be written.
  const llvm::Value *strip(const llvm::Value &address, const llvm::DataLayout &layout,
                           Offset &offset, Way &ofIndices) {
    if (const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&address);
        call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::threadlocal_address)
      return call->getArgOperand(0);
    const auto *gep = llvm::dyn_cast<llvm::GEPOperator>(&address);
    const unsigned bits = layout.getIndexTypeSizeInBits(address.getType());
    llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> indices;
    llvm::APInt constant(bits, 0);
    if (gep == nullptr || !gep->collectOffset(layout, bits, indices, constant) ||
        !constant.isSignedIntN(32))
      return nullptr;
    offset.constant += constant.getSExtValue();
    if (const auto *first =
            gep->hasIndices() ? llvm::dyn_cast<llvm::Constant>(*gep->idx_begin()) : nullptr;
        first != nullptr && !first->isNullValue() && gep->getSourceElementType()->isStructTy())
      offset.steps.push_back(
          static_cast<std::int64_t>(layout.getTypeAllocSize(gep->getSourceElementType())));
    for (const auto &[index, stride] : indices) {
      Index written{.stride = stride.getSExtValue()};
      const std::optional<Way> name = indexName(*index, written);
      if (!name)
        return nullptr;
      offset.indices.push_back(std::move(written));
      ofIndices.require(*name);
    }
    return gep->getPointerOperand();
  }

  /// Fills in `written`, by a variable and the constants that are added to it without a wrap.
  std::optional<Way> indexName(const llvm::Value &index, Index &written) {
    constexpr unsigned intBits = 32;
    bool addsWider = false;
    const llvm::Value *value = &index;
    std::optional<bool> isSigned;
    while (true) {
      for (const Way &name : namesOf(*value))
        if (name.path.type->isIntegralOrEnumerationType() &&
            isSigned != !name.path.type->isSignedIntegerOrEnumerationType()) {
          const bool isInt = value->getType()->isIntegerTy(intBits);
          written.text =
              (name.path.type->isScopedEnumeralType() ? "(long long)" : "") + name.path.text;
          written.wraps = isInt && (addsWider || isSigned == false);
          return name;
        }
      if (const std::optional<std::int64_t> added = addedBy(*value); added && isSigned != false) {
        written.added += *added;
        addsWider = addsWider || value->getType()->getIntegerBitWidth() > intBits;
      } else if (llvm::isa<llvm::SExtInst>(value) ? isSigned != false
                                                  : llvm::isa<llvm::ZExtInst>(value)) {
        isSigned = llvm::isa<llvm::SExtInst>(value);
      } else {
        return std::nullopt;
      }
      value = llvm::cast<llvm::User>(value)->getOperand(0);
    }
  }

  const Variables &variables_;
  const Paths &paths_;
  const Numbering &numbering_;
  const llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> &globals_;
  llvm::ArrayRef<Held> arguments_;
  std::multimap<const llvm::Value *, std::uint32_t> homes_;
  std::map<const llvm::LoadInst *, std::vector<Way>> ways_;
  std::size_t depth_ = 0;
};

/// Clang names an argument after its parameter. The words of a small struct get `.coerce` and a
/// number.
std::vector<Held> argumentsOf(const Variables &variables, const Numbering &numbering) {
  std::vector<Held> held;
  for (const llvm::Value *value : numbering.values()) {
    const std::optional<Piece> piece = pieceOf(*value);
    const auto *argument = piece ? piece->argument : llvm::dyn_cast<llvm::Argument>(value);
    if (argument == nullptr)
      continue;
    const llvm::DataLayout &layout = argument->getParent()->getDataLayout();
    const auto [name, word] = argument->getName().split(".coerce");
    const std::uint64_t offset =
        (word.empty() ? 0 : (word[0] - '0') * std::uint64_t{layout.getPointerSize()}) +
        (piece ? piece->firstBit / 8 : 0);
    for (const auto [index, entry] : llvm::enumerate(variables.entries()))
      if (llvm::isa<clang::ParmVarDecl, clang::ImplicitParamDecl>(entry.declaration) &&
          entry.type != nullptr && entry.declaration->getName() == name && entry.offset == offset &&
          layout.getTypeAllocSize(entry.type) == layout.getTypeAllocSize(value->getType()))
        held.push_back({static_cast<std::uint32_t>(index), numbering.refer(value)});
  }
  return held;
}

std::vector<Pointee> pointeesOf(Speller &speller, const Numbering &numbering) {
  llvm::SmallSetVector<const llvm::Value *, 16> pointers;
  const llvm::Function *function = nullptr;
  for (const llvm::Value *value : numbering.values())
    if (const auto *call = llvm::dyn_cast<llvm::CallBase>(value);
        call != nullptr && !call->isLifetimeStartOrEnd())
      pointers.insert_range(call->args());
    else if (llvm::isa<llvm::Argument>(value))
      pointers.insert(value);
    else if (function == nullptr)
      function = llvm::cast<llvm::Instruction>(value)->getFunction();
  std::vector<Pointee> pointees;
  for (const llvm::Value *pointer : pointers)
    if (pointer->getType()->isPointerTy() && function != nullptr)
      for (const Path &object : speller.objectsBehind(*pointer, function->getDataLayout()))
        pointees.push_back(
            {numbering.refer(pointer), object.text,
             llvm::xxh3_64bits(object.type.getCanonicalType().getUnqualifiedType().getAsString())});
  return pointees;
}

/// Those that the function takes for more than to reach what lies there.
std::vector<Address>
addressesIn(const Numbering &numbering, const Paths &paths, bool inBytes,
            const llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> &globals) {
  llvm::SetVector<const llvm::Value *> operands;
  for (const llvm::Value *value : numbering.values())
    if (llvm::isa<llvm::ICmpInst, llvm::PHINode, llvm::BinaryOperator, llvm::CastInst>(value))
      operands.insert_range(llvm::cast<llvm::User>(value)->operand_values());
  for (std::size_t next = 0; next < operands.size(); ++next)
    if (const auto *formula = llvm::dyn_cast<llvm::ConstantExpr>(operands[next])) {
      operands.insert_range(formula->operand_values());
      inBytes = inBytes || formula->getOpcode() == llvm::Instruction::PtrToInt;
    }
  std::vector<Address> addresses;
  for (const llvm::Value *operand : operands) {
    const auto *object = llvm::dyn_cast<llvm::GlobalVariable>(operand);
    const clang::VarDecl *global =
        object != nullptr && object->isDeclaration() ? globals.lookup(object) : nullptr;
    std::optional<Path> path = global != nullptr ? paths.of(*global) : std::nullopt;
    if (!path || path->type->isReferenceType() || !paths.scopes().loopsLacking(*global).empty())
      continue;
    const clang::ASTContext &context = global->getASTContext();
    const Path pointer = path->type->isArrayType()
                             ? Path{path->text, context.getArrayDecayedType(path->type)}
                             : Path{"&" + path->text, context.getPointerType(path->type)};
    addresses.push_back({numbering.refer(object), paths.wordingOf(pointer, inBytes)});
  }
  return addresses;
}

} // namespace

bool usesAddresses(const llvm::Function &function) {
  return llvm::any_of(llvm::instructions(function), takesAddressForNumber);
}

void spell(SourceNotes &notes, const Variables &variables, const Paths &paths,
           const Numbering &numbering, bool inBytes,
           const llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> &globals,
           bool forWork) {
  notes.arguments = argumentsOf(variables, numbering);
  Speller speller(variables, paths, numbering, globals, notes.arguments);
  notes.addresses = addressesIn(numbering, paths, inBytes, globals);
  if (forWork)
    notes.pointees = pointeesOf(speller, numbering);
  for (const llvm::Value *value : numbering.values())
    if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(value))
      for (const Way &way : speller.waysToRead(*load)) {
        Spelling &spelling = notes.spellings.emplace_back(way.spelling);
        spelling.wording = paths.wordingOf(way.path, inBytes && way.path.size.empty());
        spelling.owner = way.path.owner;
        if (way.path.isPosition)
          spelling.owner = std::exchange(spelling.wording.text, "");
        spelling.start = way.path.start;
        spelling.size = way.path.size;
      }
}

} // namespace scevd
