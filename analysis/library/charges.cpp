#include "analysis/library/charges.h"

#include "analysis/ir/tags.h"
#include "analysis/ir/trust.h"
#include "analysis/ir/word_list.h"
#include "analysis/library/table.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using enum Complexity;
using llvm::StringLiteral;
using llvm::StringRef;

constexpr StringLiteral markerName = "scevd.charge";
constexpr StringLiteral routineAttribute = "scevd.routine";
constexpr StringLiteral complexityAttribute = "scevd.complexity";
constexpr StringLiteral callbacksAttribute = "scevd.callbacks";

struct LibcRow {
  StringLiteral names;
  Complexity complexity;
  /// The digits of the arguments that are its sizes.
  StringLiteral sizes;
  int callback = -1;
};

constexpr LibcRow ofLibc[] = {
    {"strlen strchr strrchr strchrnul strdup puts fputs", Linear, "0"},
    {"atoi atol atoll atof strtol strtoul strtoll strtoull strtod strtof", Linear, "0"},
    {"strcpy stpcpy", Linear, "1"},
    {"strcat strncat", Sum, "01"},
    {"strcmp strcasecmp strcoll", Least, "01"},
    {"strnlen strndup", Least, "01"},
    {"strncmp strncasecmp", Least, "02"},
    {"strstr strcasestr strspn strcspn strpbrk", Product, "01"},
    {"memcpy memmove mempcpy memset memcmp bcmp bcopy memchr memrchr strncpy stpncpy", Linear, "2"},
    {"bzero explicit_bzero", Linear, "1"},
    {"qsort", Linearithmic, "1", 3},
    {"bsearch", Logarithmic, "2", 4},
    {"bpf_loop", Linear, "0", 1},
};

constexpr unsigned all = 0xff;
constexpr unsigned keyed = UniqueKeys | MultipleKeys;
constexpr unsigned linked = List | ForwardList;
constexpr unsigned packed = indexed | Bits;

struct MemberRow {
  StringLiteral names;
  unsigned families;
  /// As in table.cpp.
  StringLiteral shapes;
  Complexity complexity;
  /// A letter for each: `s` its size, `a` the size of what it is given, `t` the elements from the
  /// iterator on, `l` its last argument, `2` its second.
  StringLiteral sizes;
};

/// The first row that fits counts. A member without one is free.
constexpr MemberRow ofMembers[] = {
    {"constructor", all, "- m", Free, ""},
    {"constructor", keyed, "n no noo", Free, ""},
    {"constructor", keyed, "c", Linear, "a"},
    {"constructor", keyed, "*", Linearithmic, "a"},
    {"constructor", all, "*", Linear, "a"},
    // What is taken out was paid for when it was put in.
    {"destructor clear", all, "*", Free, "s"},
    {"operator=", all, "m", Free, "s"},
    {"operator= assign", all, "*", Linear, "a"},
    {"resize", all, "*", Linear, "a"},
    {"shrink_to_fit rehash", all, "*", Linear, "s"},
    {"push_back emplace_back push_front emplace_front pop_back pop_front", all, "*", One, ""},

    {"insert", keyed, "oo ii l", Insertions, "as"},
    {"merge", keyed, "*", Insertions, "as"},
    {"erase", keyed, "i", One, ""},
    {"erase", keyed | linked, "ii", Linear, "s"},
    {"erase_after", linked, "ii", Linear, "s"},
    {"count erase", MultipleKeys, "*", Linear, "s"},
    {"operator[] at find count contains lower_bound upper_bound equal_range insert "
     "insert_or_assign "
     "emplace emplace_hint try_emplace erase extract",
     keyed, "*", Logarithmic, "s"},

    {"insert insert_after", linked, "io", One, ""},
    {"insert insert_after", linked, "*", Linear, "a"},
    {"emplace emplace_after erase erase_after splice splice_after", linked, "*", One, ""},
    {"sort", linked, "*", Linearithmic, "s"},
    {"merge", linked, "*", Sum, "sa"},
    {"remove remove_if unique reverse", linked, "*", Linear, "s"},

    {"append operator+=", String, "*", Linear, "a"},
    {"compare starts_with ends_with", String, "c o", Least, "sa"},
    {"find rfind contains find_first_of find_last_of find_first_not_of find_last_not_of", String,
     "*", Product, "sa"},
    {"substr", String, "nn", Least, "sl"},
    {"compare", String, "nno nnc", Least, "s2"},
    {"compare copy substr", String, "*", Linear, "s"},
    {"insert", contiguous, "io", Least, "ts"},
    {"emplace", contiguous, "*", Least, "ts"},
    {"erase", contiguous, "i ii", Least, "ts"},
    {"insert", contiguous, "ioo iii ino il", Sum, "ta"},
    {"insert replace", packed, "*", Sum, "sa"},
    {"emplace erase flip", packed, "*", Linear, "s"},
    {"operator== operator< operator<=>", all, "*", Linear, "s"},
};

struct AlgorithmRow {
  StringLiteral names;
  Algorithm algorithm;
};

constexpr AlgorithmRow ofAlgorithms[] = {
    {"find find_if find_if_not count all_of any_of none_of reduce inner_product min_element "
     "max_element "
     "minmax_element equal mismatch lexicographical_compare adjacent_find is_sorted is_partitioned",
     {}},
    {"for_each count_if accumulate", {.isPlainLoop = true}},
    {"transform generate copy_if replace_if", {.writes = true, .isPlainLoop = true}},
    {"copy copy_backward move move_backward fill iota remove remove_if remove_copy replace reverse "
     "reverse_copy "
     "unique unique_copy partition shuffle swap_ranges partial_sum make_heap "
     "next_permutation "
     "prev_permutation uninitialized_copy uninitialized_fill",
     {.writes = true}},
    {"rotate rotate_copy nth_element", {.writes = true, .hasMiddle = true}},
    {"partial_sort inplace_merge", {.complexity = Linearithmic, .writes = true, .hasMiddle = true}},
    {"copy_n fill_n generate_n", {.ranges = 0, .writes = true}},
    {"lower_bound upper_bound binary_search equal_range partition_point", {Logarithmic}},
    {"push_heap pop_heap", {Logarithmic, 1, true}},
    {"sort stable_sort sort_heap stable_partition", {Linearithmic, 1, true}},
    {"search find_end find_first_of", {Product, 2}},
    {"includes", {Sum, 2}},
    {"merge set_union set_intersection set_difference set_symmetric_difference", {Sum, 2, true}},
};

/// In the BPF headers, a helper is a pointer that holds its number.
bool callsBpfLoop(const llvm::CallBase &call) {
  using namespace llvm::PatternMatch;
  constexpr unsigned helper = 181;
  const llvm::Value *callee = call.getCalledOperand();
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(callee);
  return match(callee, m_IntToPtr(m_SpecificInt(helper))) ||
         (load != nullptr && load->getPointerOperand()->getName().ends_with("bpf_loop"));
}

StringRef libcNameOf(const llvm::CallBase &call) {
  if (const auto *copy = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
    // In source, a marker stands for each call. The rest copy structs and fill arrays.
    if (llvm::isa<llvm::Constant>(copy->getLength()) &&
        call.getFunction()->hasFnAttribute(Label::Source))
      return "";
    if (llvm::isa<llvm::MemSetInst>(copy))
      return "memset";
    return llvm::isa<llvm::MemMoveInst>(copy) ? "memmove" : "memcpy";
  }
  const llvm::Function *callee = call.getCalledFunction();
  if (callee == nullptr)
    return callsBpfLoop(call) ? "bpf_loop" : "";
  StringRef name = callee->getName();
  // `_FORTIFY_SOURCE` puts an inline function in front, which calls a checking one.
  if (name.consume_back("_chk"))
    name.consume_front("__");
  name.consume_front("__isoc23_");
  return isInSight(*callee) && !callee->hasFnAttribute(Label::InlineOnly) ? "" : name;
}

/// The size of what a container's routine is given: a count, a list, a container, a string or a
/// range.
llvm::Value *sizeGiven(const Routine &routine, ModelBuilder &b,
                       llvm::function_ref<llvm::Value *(const llvm::Argument *)> own) {
  llvm::ArrayRef<Parameter> given = routine.parameters;
  if (routine.name.starts_with("insert") && (routine.owner.family & keyed) == 0)
    given = given.drop_front();
  else if (routine.name == "replace")
    given = given.drop_front(2);
  if (given.empty() || given[0].argument == nullptr)
    return b.any(*b.sizeType());
  const Parameter &first = given[0];
  const bool isSearch = routine.name.find("find") != std::string::npos;
  if (first.kind == Parameter::Size || first.kind == Parameter::InitializerList)
    return own(first.argument);
  if (first.container)
    return b.size(*own(first.argument), *first.container);
  if (given.size() == 2 && !isSearch && given[1].kind != Parameter::Size &&
      given[1].stride == first.stride)
    return distanceBetween(b, own(first.argument), own(given[1].argument), first.stride);
  if (first.isText && given.size() == (isSearch ? 3 : 2))
    return given.back().argument != nullptr ? own(given.back().argument) : b.any(*b.sizeType());
  if (first.isText)
    return own(first.argument);
  const bool isOneElement =
      first.argument->getType()->isIntegerTy() ||
      (routine.owner.family != String && given.size() == 1 && routine.name == "insert");
  return isOneElement ? llvm::ConstantInt::get(b.sizeType(), 1) : b.any(*b.sizeType());
}

llvm::Value *elementsFrom(llvm::Value *iterator, llvm::Value &object, const Container &owner,
                          ModelBuilder &b) {
  llvm::Value *end =
      b.CreateGEP(llvm::ArrayType::get(b.getInt8Ty(), owner.elementBytes), b.data(object, owner),
                  b.size(object, owner), "",
                  llvm::GEPNoWrapFlags::inBounds() | llvm::GEPNoWrapFlags::noUnsignedWrap());
  return distanceBetween(b, iterator, end, owner.elementBytes);
}

/// For a letter of MemberRow::sizes.
llvm::Value *sizeFor(char letter, const Routine &routine, llvm::Value &object,
                     ModelBuilder &builder,
                     llvm::function_ref<llvm::Value *(const llvm::Argument *)> own) {
  switch (letter) {
  case 's':
    return builder.size(object, routine.owner);
  case 'a':
    return sizeGiven(routine, builder, own);
  case 't':
    return elementsFrom(own(routine.parameters[0].argument), object, routine.owner, builder);
  default:
    return own((letter == 'l' ? routine.parameters.back() : routine.parameters[1]).argument);
  }
}

} // namespace

void pay(llvm::CallBase &call, StringRef payment) {
  call.addFnAttr(llvm::Attribute::get(call.getContext(), Label::Paid, payment));
}

StringRef paymentOf(const llvm::CallBase &call) {
  return call.getAttributes().getFnAttr(Label::Paid).getValueAsString();
}

llvm::CallInst &markCharge(ModelBuilder &builder, const Charge &charge) {
  llvm::CallInst &marker = *builder.marker(markerName, *builder.getVoidTy(), charge.sizes);
  llvm::LLVMContext &context = marker.getContext();
  for (const auto [index, size] : llvm::enumerate(charge.sizes))
    if (size->getType()->isPointerTy())
      marker.addParamAttr(index,
                          llvm::Attribute::getWithCaptureInfo(context, llvm::CaptureInfo::none()));
  marker.addFnAttr(llvm::Attribute::get(context, routineAttribute, charge.routine));
  marker.addFnAttr(llvm::Attribute::get(context, complexityAttribute,
                                        std::to_string(static_cast<int>(charge.complexity))));
  setCallbacks(marker, charge.callbacks);
  return marker;
}

bool isChargeMarker(const llvm::CallBase &call) {
  return call.getAttributes().hasFnAttr(routineAttribute);
}

void setCallbacks(llvm::CallBase &marker, llvm::ArrayRef<std::string> callbacks) {
  if (!callbacks.empty())
    marker.addFnAttr(
        llvm::Attribute::get(marker.getContext(), callbacksAttribute, llvm::join(callbacks, "\n")));
}

std::optional<Charge> chargeOf(const llvm::CallBase &call) {
  if (!paymentOf(call).empty())
    return std::nullopt;
  if (isChargeMarker(call)) {
    Charge charge{call.getFnAttr(routineAttribute).getValueAsString().str(),
                  static_cast<Complexity>(
                      std::stoi(call.getFnAttr(complexityAttribute).getValueAsString().str()))};
    llvm::append_range(charge.sizes, call.args());
    if (call.hasFnAttr(callbacksAttribute))
      for (const StringRef name :
           llvm::split(call.getFnAttr(callbacksAttribute).getValueAsString(), '\n'))
        charge.callbacks.push_back(name.str());
    return charge;
  }
  const StringRef name = libcNameOf(call);
  // Whoever catches the object destroys it. It is counted here, where its type is known.
  if (const auto *destructor = name == "__cxa_throw" && call.arg_size() == 3
                                   ? llvm::dyn_cast<llvm::Function>(call.getArgOperand(2))
                                   : nullptr;
      destructor != nullptr && !destructor->getName().starts_with("_ZNSt"))
    return Charge{"throw",
                  Free,
                  {llvm::ConstantInt::get(llvm::Type::getInt64Ty(call.getContext()), 1)},
                  {destructor->getName().str()}};
  const LibcRow *row =
      llvm::find_if(ofLibc, [&](const LibcRow &each) { return isListed(name, each.names); });
  if (row == std::end(ofLibc) ||
      std::cmp_less_equal(call.arg_size(), std::max(row->sizes.back() - '0', row->callback)))
    return std::nullopt;
  Charge charge{name.str(), row->complexity};
  for (const char digit : row->sizes)
    charge.sizes.push_back(call.getArgOperand(digit - '0'));
  if (row->callback >= 0) {
    const auto *callback = llvm::dyn_cast<llvm::Function>(call.getArgOperand(row->callback));
    charge.callbacks = {callback != nullptr ? callback->getName().str() : ""};
  }
  if (name == "bpf_loop" && call.arg_size() > 2)
    charge.context = call.getArgOperand(2);
  return llvm::all_of(charge.sizes, [](auto *each) { return each->getType()->isIntOrPtrTy(); })
             ? std::optional(charge)
             : std::nullopt;
}

bool isFree(const llvm::Function &function) {
  const StringRef name = function.getName();
  if (function.isIntrinsic() || trustedName(function) != name ||
      (function.hasFnAttribute(Label::Model) && function.isDeclaration() &&
       !function.hasFnAttribute(Label::Defined)))
    return true;
  const bool takesPointer =
      llvm::any_of(function.args(), [](auto &each) { return each.getType()->isPointerTy(); });
  return !isInSight(function) &&
         (isAllocator(function) ||
          (hasLibraryName(function) && !takesPointer && !isListed(name, "exit quick_exit")) ||
          isListed(
              name,
              "__assert_fail __errno_location _Unwind_Resume _ZSt9terminatev abort _exit _Exit") ||
          name.starts_with("__cxa_") || name.starts_with("__ctype_") ||
          (name.starts_with("_Z") && function.doesNotReturn() && name.contains("__throw_")));
}

std::vector<std::string> calleesOf(const llvm::CallBase &call) {
  if (std::optional<Charge> charge = chargeOf(call))
    return std::move(charge->callbacks);
  const auto *callee = llvm::dyn_cast<llvm::GlobalValue>(call.getCalledOperand());
  if (callee == nullptr || !paymentOf(call).empty())
    return {};
  const auto *alias = llvm::dyn_cast<llvm::GlobalAlias>(callee);
  if (alias != nullptr && !alias->isInterposable() && alias->getAliaseeObject() != nullptr)
    callee = alias->getAliaseeObject();
  return {callee->getName().str()};
}

llvm::SmallVector<Charge, 2>
chargesOf(const Routine &routine, ModelBuilder &builder,
          llvm::function_ref<llvm::Value *(const llvm::Argument *)> own) {
  const Container &owner = routine.owner;
  const std::string shape = shapeOf(routine);
  const MemberRow *row = llvm::find_if(ofMembers, [&](const MemberRow &each) {
    return (each.families & owner.family) != 0 && isListed(routine.name, each.names) &&
           (each.shapes == "*" || isListed(shape, each.shapes));
  });
  llvm::Value *object = routine.object != nullptr    ? own(routine.object)
                        : routine.parameters.empty() ? nullptr
                                                     : own(routine.parameters[0].argument);
  if (row == std::end(ofMembers) || row->complexity == Free || object == nullptr) {
    if (!routine.conduct.reachesOut)
      return {};
    const bool takesAll =
        row != std::end(ofMembers) ? !row->sizes.empty() : routine.name == "reserve";
    llvm::Value *steps = takesAll && object != nullptr
                             ? static_cast<llvm::Value *>(builder.size(*object, owner))
                             : llvm::ConstantInt::get(builder.sizeType(), 1);
    return {{routine.name, Free, {steps}}};
  }
  Charge charge{routine.name == "constructor" && shape == "c" ? "copy constructor" : routine.name,
                row->complexity};
  if (owner.family == Deque && isListed(routine.name, "insert emplace erase"))
    charge.routine = "deque::" + routine.name; // At either end it moves nothing.
  StringRef sizes = row->sizes;
  if (owner.isHashed && row->complexity == Logarithmic)
    return {{routine.name, One}};
  if (owner.isHashed && (row->complexity == Insertions || row->complexity == Linearithmic)) {
    charge.complexity = Linear;
    sizes = "a";
  }
  for (const char letter : sizes)
    charge.sizes.push_back(sizeFor(letter, routine, *object, builder, own));
  if (routine.conduct.reachesOut && isListed(routine.name, "operator= assign resize"))
    return {charge,
            {routine.name, Free, {builder.size(*object, owner)}}}; // The old elements may go.
  return {charge};
}

std::optional<Algorithm> algorithmNamed(StringRef name) {
  for (const AlgorithmRow &row : ofAlgorithms)
    if (isListed(name, row.names))
      return row.algorithm;
  return std::nullopt;
}

llvm::Value *distanceBetween(ModelBuilder &builder, llvm::Value *first, llvm::Value *last,
                             std::uint64_t stride) {
  llvm::IntegerType &size = *builder.sizeType();
  const auto isWord = [&](llvm::Value *each) {
    return each != nullptr && (each->getType()->isPointerTy() || each->getType() == &size);
  };
  if (!isWord(first) || !isWord(last))
    return builder.any(size);
  if (stride == 0)
    return builder.marker(ModelMarker::Distance, size, {first, last});
  auto *bytes = builder.Insert(llvm::BinaryOperator::CreateSub(
      builder.CreateBitOrPointerCast(last, &size), builder.CreateBitOrPointerCast(first, &size)));
  tag(*bytes, Tag::PointerDifference);
  return stride == 1 ? bytes
                     : builder.CreateExactSDiv(bytes, llvm::ConstantInt::get(&size, stride));
}

} // namespace scevd
