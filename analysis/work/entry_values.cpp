#include "analysis/work/entry_values.h"

#include "analysis/causes/doubts.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/text.h"
#include "analysis/ir/pieces.h"
#include "analysis/ir/tags.h"
#include "analysis/work/names.h"

#include <llvm/Analysis/ValueTracking.h>

namespace scevd {
namespace {

using Kind = Input::Kind;

std::optional<std::int64_t> offsetOfLink(const llvm::Instruction &link) {
  auto &step = const_cast<llvm::Instruction &>(link);
  const Trail trail = trailOf(llvm::isa<llvm::LoadInst>(step) ? *step.getOperand(0) : step);
  return llvm::isa<llvm::PHINode>(trail.root) ? std::optional(trail.offsets.back()) : std::nullopt;
}

std::string nameOfLength(const std::string &start, const Input *list) {
  return list != nullptr ? "length(" + std::string(list->isIndirect ? "*" : "") + start + ", " +
                               list->word + ")"
                         : "strlen(" + start + ")";
}

Interval rangeOfLength(const llvm::Instruction &place, const Input *list) {
  const unsigned bits = place.getDataLayout().getPointerSizeInBits();
  return {Int(0), rangeOfType(bits, Sign::Signed).hi - (list != nullptr ? 0 : 1)};
}

/// Of a string at an offset into a literal, or into an array that has a size.
std::optional<Claim> lengthInObject(const llvm::Value &base, const Expr &offset,
                                    const std::optional<Range> &range) {
  if (llvm::StringRef literal; offset.isConstant() && offset.offset() >= 0 &&
                               llvm::getConstantStringInfo(&base, literal) &&
                               offset.offset() <= static_cast<std::int64_t>(literal.size()))
    return Claim{static_cast<std::int64_t>(literal.size()) - offset};
  const std::optional<std::uint64_t> size =
      sizeOfVariable(*llvm::getUnderlyingObjectAggressive(&base));
  if (!size || *size == 0)
    return std::nullopt;
  Claim length{static_cast<std::int64_t>(*size) - 1, {}, false};
  length.grounds.assume(Code::InBounds, "Assumes that a string ends within its array.", range);
  return length;
}

/// For an argument that the source has no name for.
std::string nameOfArgument(const llvm::Value &value, const llvm::Value *written,
                           llvm::ArrayRef<ObjectName> objects, const Route &route) {
  if (!objects.empty())
    return addressOf(objects[0].text);
  for (const llvm::Value *named : {&value, written})
    if (named != nullptr && named->hasName())
      return named->getName().str();
  return "argument" + std::to_string(route.argument + 1);
}

} // namespace

EntryValues::EntryValues(const WorkContext &context, FunctionModel &model,
                         const WorkVocabulary &words)
    : context_(context), inputs_(context.inputs), model_(model), copy_(model.copy), words_(words),
      lifter_(copy_, words, unbound_, nullptr), memory_(copy_, words, context.calls) {}

Claim EntryValues::lift(llvm::Value &value, Sign sign) {
  if (!lifter_.canLift(value))
    return {unknown(words_.describe(value), rangeOfType(nearLimitBits, sign))};
  Premises premises;
  const Expr lifted = lifter_.lift(value, sign, premises);
  Claim claim{0, groundsOf(premises, model_, [](const Expr &each) { return each; })};
  claim.value = resolve(lifted, claim.grounds);
  return claim;
}

Grounds EntryValues::groundsOf(const Premises &premises, FunctionModel &model,
                               llvm::function_ref<Expr(const Expr &)> lifted) {
  Grounds grounds;
  Premises plain;
  Premises hoped;
  for (const Premise &premise : premises.stated())
    if (premise.kind == Premise::Kind::Condition)
      grounds.conditions.push_back(
          {premise.holds ? lifted(*premise.holds) : Expr(-1),
           words_.describe(*premise.subject) + " " + std::string(premise.otherwise),
           words_.rangeOf(*premise.subject)});
    else if (premise.kind == Premise::Kind::Unchanged || premise.kind == Premise::Kind::Acyclic)
      hoped.add(premise);
    else if (premise.kind != Premise::Kind::CallsReturn)
      plain.add(premise);
  Grounds rest;
  listAssumptions(plain, words_, "", rest.assumptions);
  Doubts doubts(model);
  doubts.add(hoped);
  rest.doubts = doubts.list();
  grounds.add(rest);
  return grounds;
}

Claim EntryValues::fromLoop(const Derived &result, LoopModel &loop) {
  Claim claim;
  llvm::BasicBlock *before = loop.loop().getLoopPreheader();
  const auto taken = [&](const Claim &part) {
    claim.grounds.add(part.grounds);
    claim.isExact = claim.isExact && part.isExact;
    return part.value;
  };
  std::function<Expr(const Expr &)> carried;
  const auto inPlaceOf = [&](const Meaning &symbol) -> Expr {
    const Symbol &own = *symbol.symbol.soleAtom()->symbol;
    if (symbol.role != Role::Entry || before == nullptr)
      return unknown(own.variable.name, own.range);
    if (symbol.value != nullptr) {
      const Expr origin = symbol.origin != nullptr ? taken(lift(*symbol.origin, symbol.sign)) : 0;
      return inUnits(taken(lift(*symbol.value, symbol.sign)) - origin,
                     static_cast<std::int64_t>(symbol.scale));
    }
    if (symbol.string)
      return taken(lengthAt({carried(*symbol.string)}, *before->getTerminator(), nullptr));
    if (symbol.list != nullptr) {
      const llvm::StringRef name = own.variable.name;
      const Input list{.link = offsetOfLink(*symbol.link),
                       .word = name.rsplit(", ").second.drop_back().str(),
                       .isIndirect = name.starts_with("length(*")};
      return taken(lengthAt(lift(*symbol.list, Sign::Unsigned), *before->getTerminator(), &list));
    }
    const llvm::Value *header = copy_.writtenOf(*loop.loop().getHeader());
    const std::optional<Grounds> kept =
        symbol.isGreatest && header != nullptr &&
                context_.origin.meansEntryAt(own.variable.name, *header)
            ? memory_.keepsAll(own.variable.name, *before->getTerminator())
            : std::nullopt;
    if (!kept)
      return unknown(own.variable.name, own.range);
    return taken(
        {inputs_.add({.kind = Kind::Greatest, .word = own.variable.name, .variable = own.variable},
                     own.variable.name, own.range),
         *kept});
  };
  std::map<unsigned, Expr> known;
  carried = [&](const Expr &value) {
    return value.replace([&](const Atom &atom) -> std::optional<Expr> {
      if (!atom.symbol)
        return std::nullopt;
      if (!known.contains(atom.symbol->id))
        known[atom.symbol->id] = inPlaceOf(loop.lifter().meaningOf(atom));
      return known.at(atom.symbol->id);
    });
  };
  claim.value = carried(result.value);
  const Grounds own = groundsOf(result.premises, loop.function(), carried);
  claim.grounds.add(own);
  return claim;
}

Claim EntryValues::fromCallee(const Expr &value, const Target &target, llvm::CallBase &call,
                              bool conditions) {
  Claim claim;
  const Summary &callee = *target.summary;
  std::map<const Input *, Expr> known;
  const auto passed = [&](const Input &input) -> Claim {
    const Symbol &own = *input.symbol.soleAtom()->symbol;
    if (input.kind == Kind::Open)
      return {inputs_.open(input.word)};
    const auto written = target.values.find(own.id);
    if (written == target.values.end())
      return {unknown(own.variable.name + " in " + callee.name, own.range)};
    Claim lifted =
        lift(*copy_.copyOf(*written->second), input.isPointer ? Sign::Unsigned : input.sign());
    lifted.value = lifted.value + input.displacement;
    if (input.kind != Kind::Value)
      return lengthAt(lifted, call, input.kind == Kind::List ? &input : nullptr);
    lifted.value = inUnits(lifted.value, input.scale);
    return lifted;
  };
  const auto with = [&](const Input &input) -> std::optional<Expr> {
    if (!known.contains(&input)) {
      const Claim part = passed(input);
      claim.grounds.add(part.grounds);
      claim.isExact = claim.isExact && part.isExact;
      known[&input] = part.value;
    }
    return known.at(&input);
  };
  claim.value = inputs_.import(value, callee.inputs, with).value();
  if (conditions)
    for (const Condition &condition : callee.work.grounds.conditions) {
      const Expr holds = inputs_.import(condition.holds, callee.inputs, with).value();
      claim.grounds.add({.conditions = {{holds, condition.otherwise, words_.rangeOf(call)}}});
    }
  return claim;
}

Claim EntryValues::lengthOf(llvm::Value &pointer, llvm::Instruction &place) {
  return lengthAt(lift(pointer, Sign::Unsigned), place, nullptr);
}

Claim EntryValues::lengthAt(const Claim &address, llvm::Instruction &place, const Input *list) {
  if (address.value.is(0)) // Null ends a list, and no string is read there.
    return {0, address.grounds};
  for (const auto &[factor, atom] : address.value.terms()) {
    const Input *input = inputs_.find(*atom);
    llvm::Value *base = input != nullptr
                            ? valuesOfInputs_[atom->symbol->id]
                            : (atom->symbol ? lifter_.meaningOf(*atom).value : nullptr);
    if (base == nullptr || !base->getType()->isPointerTy() ||
        factor != static_cast<std::int64_t>(input != nullptr ? input->scale : 1))
      continue;
    const Expr rest = address.value - Expr(atom) * factor;
    std::optional<Claim> length =
        list == nullptr ? lengthInObject(*base, rest, words_.rangeOf(place)) : std::nullopt;
    if (!length && input != nullptr && (list == nullptr || rest.isConstant()) &&
        isTelling(rest.offset()))
      length = lengthOnEntry(*input, *base, rest, place, list);
    if (!length)
      break;
    length->grounds.add(address.grounds);
    return *length;
  }
  return {
      unknown(nameOfLength(textOf(address.value).value_or("…"), list), rangeOfLength(place, list)),
      address.grounds};
}

// A string that starts k bytes into another is k bytes shorter, if it starts within that one.
Claim EntryValues::lengthOnEntry(const Input &pointer, llvm::Value &base, const Expr &rest,
                                 llvm::Instruction &place, const Input *list) {
  Input made = pointer;
  made.kind = list != nullptr ? Kind::List : Kind::String;
  made.displacement = rest.isConstant() ? static_cast<std::int64_t>(rest.offset()) : 0;
  if (list != nullptr)
    std::tie(made.link, made.word, made.isIndirect) =
        std::tie(list->link, list->word, list->isIndirect);
  const std::string start = made.displacement == 0
                                ? made.text
                                : (pointer.scale == 1 ? "" : "(char *)") + made.text +
                                      (made.displacement < 0 ? " - " : " + ") +
                                      std::to_string(std::abs(made.displacement));
  const std::string name = nameOfLength(start, list);
  const std::optional<Grounds> kept = list != nullptr ? memory_.keepsList(list->link, name, place)
                                                      : memory_.keepsString(base, start, place);
  if (!kept)
    return {unknown(name, rangeOfLength(place, list))};
  Claim length{inputs_.add(made, name, rangeOfLength(place, list)), *kept};
  if (!rest.isConstant()) {
    length.value = length.value - rest;
    for (const Expr &holds : {length.value, rest})
      length.grounds.conditions.push_back(
          {holds, "a string is read from outside " + start, words_.rangeOf(place)});
  }
  return length;
}

Expr EntryValues::unknown(const std::string &name, const Interval &range) {
  Expr symbol = lifter_.anyValueIn(range);
  namesOfUnknown_[symbol.soleAtom()->symbol->id] = name;
  return symbol;
}

Expr EntryValues::resolve(const Expr &value, Grounds &grounds) {
  return value.replace([&](const Atom &atom) -> std::optional<Expr> {
    if (!atom.symbol || inputs_.find(atom) != nullptr)
      return std::nullopt;
    const Meaning &meaning = lifter_.meaningOf(atom);
    // It stands for itself while it is worked out, which ends a recursion.
    if (resolved_.try_emplace(atom.symbol->id, Claim{meaning.symbol}).second)
      resolved_[atom.symbol->id] = resolveSymbol(meaning);
    grounds.add(resolved_.at(atom.symbol->id).grounds);
    return resolved_.at(atom.symbol->id).value;
  });
}

Claim EntryValues::resolveSymbol(const Meaning &symbol) {
  std::optional<Claim> equal;
  if (llvm::isa_and_nonnull<llvm::Argument, llvm::TruncInst>(symbol.value))
    equal = {inputFor(*symbol.value, nullptr, symbol.sign).value_or(symbol.symbol)};
  else if (auto *load = llvm::dyn_cast_or_null<llvm::LoadInst>(symbol.value))
    equal = resolveLoad(*load, symbol.sign);
  else if (const Call *call = symbol.value != nullptr
                                  ? context_.calls.find(copy_.writtenOf(*symbol.value))
                                  : nullptr;
           call != nullptr && call->charge && call->charge->routine == "strlen") {
    auto &strlen = *llvm::cast<llvm::CallBase>(symbol.value);
    const Claim length = lengthOf(*strlen.getArgOperand(0), strlen);
    // Where only a bound is known, it must not pass for the length itself.
    equal = length.isExact
                ? length
                : Claim{unknown(words_.describe(strlen), {Int(0), length.value.range().hi}),
                        length.grounds};
  }
  return equal.value_or(Claim{symbol.symbol});
}

std::optional<Claim> EntryValues::resolveLoad(llvm::LoadInst &load, Sign sign) {
  const std::optional<EntryMemory::Sources> &sources = memory_.sourcesOf(load);
  std::optional<Claim> equal;
  if (sources && sources->isUntouched()) {
    Grounds grounds = sources->grounds;
    const std::optional<Trail> trail = memory_.trueTrailOf(*load.getPointerOperand(), grounds);
    if (const std::optional<Expr> input = trail ? inputFor(load, &*trail, sign) : std::nullopt)
      return Claim{*input, grounds};
  }
  bool usedTypes = false;
  if (llvm::Value *earlier = copy_.earlierValueOf(load, usedTypes);
      earlier != nullptr && earlier != &load) {
    equal = lift(*earlier, sign);
    if (usedTypes)
      equal->grounds.assume(Code::StrictAliasing,
                            "Assumes that no store of another type changes " +
                                words_.describeMemory(load) + ".",
                            words_.rangeOf(load));
  } else if (sources && !sources->isFromEntry && sources->stores.size() == 1 &&
             copy_.analyses().loops.getLoopFor(sources->stores[0]->getParent()) == nullptr) {
    equal = lift(*sources->stores[0]->getValueOperand(), sign);
    equal->grounds.add(sources->grounds);
  }
  return equal;
}

std::optional<Expr> EntryValues::inputFor(llvm::Value &value, const Trail *trail, Sign sign) {
  const llvm::Value *written = copy_.writtenOf(value);
  const std::optional<Piece> piece = written != nullptr ? pieceOf(*written) : std::nullopt;
  const std::optional<Route> route =
      piece ? Route{.argument = static_cast<int>(piece->argument->getArgNo()),
                    .piece = piece->firstBit}
            : routeOf(trail != nullptr ? *trail : Trail{&value}, context_.task.file);
  if (!route)
    return std::nullopt;
  const Name name = words_.nameOnEntry(value);
  const unsigned bits = lifter_.bitsOf(value);
  Input input{.route = *route,
              .isPointer = value.getType()->isPointerTy(),
              .isCell = hasTag(value, Tag::Cell),
              .scale = name.scale,
              .text = name.text,
              .variable = {"", bits, name.sign == Sign::Signed}};
  const llvm::Value *root = copy_.writtenOf(trail != nullptr ? *trail->root : value);
  const std::vector<ObjectName> objects =
      root != nullptr ? context_.origin.objectsAt(*root) : std::vector<ObjectName>();
  if (!objects.empty())
    std::tie(input.root, input.rootType) = std::tie(objects[0].text, objects[0].type);
  Interval range = rangeOfType(bits, name.sign);
  if (trail != nullptr) {
    for (const llvm::LoadInst *load : trail->loads)
      input.tags.push_back(tagText(load->getMetadata(llvm::LLVMContext::MD_tbaa)));
    const auto &load = llvm::cast<llvm::LoadInst>(value);
    input.tags.push_back(tagText(load.getMetadata(llvm::LLVMContext::MD_tbaa)));
    if (input.isCell && !input.isPointer)
      range = {Int(0), rangeOfType(bits, Sign::Signed).hi};
    // A name through a local that was stored to is not one of the entry.
    if (!trail->isSame(trailOf(*const_cast<llvm::Value *>(load.getPointerOperand()))))
      input.text.clear();
  }
  if (input.text.empty() && trail == nullptr) {
    input.text = nameOfArgument(value, root, objects, *route);
  } else if (input.text.empty()) {
    llvm::Value &base = trail->loads.empty() ? *trail->root : *trail->loads.back();
    const std::vector<const Input *> pointer = inputs_.in(lift(base, Sign::Unsigned).value);
    input.text = nameByOffset(!pointer.empty() ? pointer[0]->text : "&" + base.getName().str(),
                              trail->offsets.back(), input);
  }
  const Int scale(static_cast<std::int64_t>(input.scale));
  const Expr symbol =
      inputs_.add(input, input.text, {floorDiv(range.lo, scale), floorDiv(range.hi, scale)});
  const Input &known = *inputs_.find(*symbol.soleAtom());
  valuesOfInputs_.try_emplace(symbol.soleAtom()->symbol->id, &value);
  const Expr whole = symbol * static_cast<std::int64_t>(known.scale);
  return known.sign() == sign ? whole : Facts().wrapped(whole, bits, sign);
}

std::vector<Expr> EntryValues::localsIn(const Expr &value) const {
  std::vector<Expr> locals;
  const auto addFrom = [&](const Expr &each) {
    (void)each.any([&](const Atom &atom) {
      if (const Expr symbol{AtomPtr(&atom)};
          atom.symbol && inputs_.find(atom) == nullptr && !llvm::is_contained(locals, symbol))
        locals.push_back(symbol);
      return false;
    });
  };
  addFrom(value);
  for (const Input *input : inputs_.in(value))
    addFrom(input->exponent);
  return locals;
}

std::optional<std::string> EntryValues::textOf(const Expr &value) const {
  bool isNamed = true;
  const Expr named = value.replace([&](const Atom &atom) -> std::optional<Expr> {
    if (!atom.symbol || inputs_.find(atom) != nullptr)
      return std::nullopt;
    Symbol symbol = *atom.symbol;
    const llvm::Value *own = lifter_.meaningOf(atom).value;
    if (const auto given = namesOfUnknown_.find(symbol.id); given != namesOfUnknown_.end())
      symbol.variable.name = given->second;
    else if (own != nullptr)
      symbol.variable.name = words_.isWrittenOut(*own) && !hasTag(*own, Tag::Inlined)
                                 ? words_.describe(*own)
                                 : words_.nameOnEntry(*own).text;
    isNamed = isNamed && !symbol.variable.name.empty() &&
              symbol.variable.name.find('#') == std::string::npos;
    return Expr(std::move(symbol));
  });
  return isNamed ? std::optional(toFormula(named).value().text) : std::nullopt;
}

} // namespace scevd
