#include "analysis/work/calls.h"

#include "analysis/demangled.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/word_list.h"
#include "analysis/work/names.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

namespace scevd {
namespace {

constexpr const char *indirectCall = "an indirect call";

llvm::Value *rootOf(const Route &route, const Target &target, llvm::Module &module,
                    const std::string &file) {
  if (route.argument < 0)
    return &globalOf(route, module, file);
  return std::cmp_less(route.argument, target.arguments.size()) ? target.arguments[route.argument]
                                                                : nullptr;
}

/// A routine calls back many times, and each call finds what the last one left.
void forgetWhatCallbacksChange(Call &call) {
  const auto isWritten = [&](const Route &read) {
    return llvm::any_of(call.targets, [&](const Target &writer) {
      return writer.summary != nullptr &&
             llvm::any_of(writer.summary->writes.shown, [&](const Writes::Shown &shown) {
               const std::vector<std::int64_t> &written = shown.route.offsets;
               const std::size_t last = written.size() - 1;
               return shown.route.argument == read.argument && shown.route.global == read.global &&
                      (last >= read.offsets.size()
                           ? shown.isText
                           : std::equal(written.begin(), written.end() - 1, read.offsets.begin()) &&
                                 written[last] <= read.offsets[last] &&
                                 read.offsets[last] < written[last] + shown.bytes);
             });
    });
  };
  for (Target &target : call.targets)
    for (const Input *input : call.exposedInputs(target))
      if (isWritten(input->route))
        target.values.erase(input->symbol.soleAtom()->symbol->id);
}

} // namespace

bool Call::isRecursive() const {
  return llvm::any_of(targets, [](const Target &each) { return each.link->isInCycle; });
}

Calls::Calls(llvm::Function &function, const Origin &origin, const WorkTask &task)
    : origin_(origin), task_(task) {
  for (const auto &[name, callee] : task.callees)
    if (!callee.summary.empty())
      summaries_.emplace(name, decodeDraft(callee.summary));
  ofCycle_.anything = task.cycle.empty();
  for (const std::string &draft : task.cycle)
    ofCycle_.addKinds(decodeDraft(draft).writes);
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      classify(*call);
}

std::vector<const Input *> Call::exposedInputs(const Target &target) const {
  std::vector<const Input *> exposed;
  if (target.summary == nullptr || !charge)
    return exposed;
  const bool mayWrite = !isListed(charge->routine, "bpf_loop bsearch throw") || !unseen.empty() ||
                        llvm::any_of(targets, [](const Target &each) {
                          return each.link->isInCycle || !each.summary->writes.isEmpty();
                        });
  for (const Input *input : target.summary->inputs.in(target.summary->work.value))
    if (input->kind <= Input::Kind::List &&
        (input->kind != Input::Kind::Value || !input->route.offsets.empty()) && mayWrite)
      exposed.push_back(input);
  return exposed;
}

void Calls::classify(llvm::CallBase &instruction) {
  Call call{&instruction, chargeOf(instruction)};
  const std::vector<std::string> names = calleesOf(instruction);
  const std::vector<llvm::Value *> arguments(instruction.arg_begin(), instruction.arg_end());
  const llvm::Function *callee = instruction.getCalledFunction();
  if (callee != nullptr && !isChargeMarker(instruction) &&
      task_.callees.contains(callee->getName().str()) && paymentOf(instruction).empty()) {
    call.charge.reset(); // The program has its own.
    const auto bodies = task_.targets.find(callee->getName().str());
    for (const std::string &name :
         bodies != task_.targets.end() ? bodies->second : std::vector{callee->getName().str()})
      addTarget(call, name, arguments);
  } else if (call.charge) {
    for (const std::string &name : names)
      addTarget(call, name, {nullptr, call.charge->context});
    forgetWhatCallbacksChange(call);
  } else if (!paymentOf(instruction).empty() || instruction.isInlineAsm() ||
             (callee != nullptr && isFree(*callee))) {
    return;
  } else if (!names.empty()) {
    addTarget(call, names.front(), arguments);
  } else if (const auto known =
                 task_.targets.find(instruction.getFnAttr(Label::Site).getValueAsString().str());
             known != task_.targets.end()) {
    for (const std::string &name : known->second)
      addTarget(call, name, arguments);
  } else {
    const std::string pointer = origin_.nameOf(*instruction.getCalledOperand());
    call.unseen.push_back(pointer.find(' ') == std::string::npos ? "a call through " + pointer
                                                                 : indirectCall);
  }
  indices_[&instruction] = calls_.size();
  calls_.push_back(std::move(call));
}

void Calls::addTarget(Call &call, const std::string &name, std::vector<llvm::Value *> arguments) {
  const auto link = task_.callees.find(name);
  if (link == task_.callees.end()) {
    call.unseen.push_back(name.empty() ? indirectCall : briefName(name));
    return;
  }
  const auto summary = summaries_.find(name);
  Target &target = call.targets.emplace_back(
      Target{name, &link->second, summary != summaries_.end() ? &summary->second : nullptr,
             std::move(arguments)});
  if (target.summary != nullptr)
    for (const auto &[id, input] : target.summary->inputs.byId)
      if (llvm::Value *value =
              input.kind <= Input::Kind::List ? load(input, target, *call.instruction) : nullptr)
        target.values[id] = value;
}

llvm::Value *Calls::load(const Input &input, const Target &target, llvm::CallBase &before) {
  llvm::Value *root = rootOf(input.route, target, *before.getModule(), task_.file);
  llvm::IRBuilder<> builder(&before);
  llvm::Type *last = input.isPointer ? static_cast<llvm::Type *>(builder.getPtrTy())
                                     : builder.getIntNTy(input.variable.bits);
  const std::vector<std::int64_t> &offsets = input.route.offsets;
  if (input.route.piece && root != nullptr && root->getType()->isIntegerTy() &&
      root->getType()->getIntegerBitWidth() > std::max(*input.route.piece, input.variable.bits))
    return builder.CreateTrunc(builder.CreateLShr(root, *input.route.piece), last);
  if (root == nullptr || input.route.piece ||
      (offsets.empty() ? root->getType() != last : !root->getType()->isPointerTy()))
    return nullptr;
  llvm::Value *value = root;
  for (const auto [step, offset] : llvm::enumerate(offsets)) {
    const bool isLast = step + 1 == offsets.size();
    llvm::LoadInst *load = builder.CreateAlignedLoad(
        isLast ? last : builder.getPtrTy(),
        builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), value, offset), llvm::Align());
    load->setMetadata(llvm::LLVMContext::MD_tbaa, tagOf(input.tags[step], before.getContext()));
    if (isLast && input.isCell)
      tag(*load, Tag::Cell);
    if (isLast && input.isCell && !input.isPointer)
      load->setMetadata(llvm::LLVMContext::MD_range,
                        llvm::MDBuilder(before.getContext())
                            .createRange(llvm::APInt::getZero(input.variable.bits),
                                         toBits(input.symbol.range().hi + 1, input.variable.bits)));
    added_[load] = {.sign = Sign::Unsigned};
    value = load;
  }
  if (value != root)
    added_[value] = {.text = input.route.argument < 0
                                 ? input.text
                                 : nameAtCaller(input, origin_.objectsAt(*root)),
                     .sign = input.sign(),
                     .scale = input.scale};
  return value;
}

const Call *Calls::find(const llvm::Value *instruction) const {
  const auto index = indices_.find(instruction);
  return index != indices_.end() ? &calls_[index->second] : nullptr;
}

std::optional<Name> Calls::nameOfAdded(const llvm::Value *load) const {
  const auto name = added_.find(load);
  return name != added_.end() ? std::optional(name->second) : std::nullopt;
}

const Writes &Calls::writesOf(const Target &target) const {
  return target.link->isInCycle ? ofCycle_ : target.summary->writes;
}

std::vector<std::pair<Trail, const Writes::Shown *>> Calls::shownBy(const Call &call) const {
  std::vector<std::pair<Trail, const Writes::Shown *>> places;
  for (const Target &target : call.targets)
    if (target.summary != nullptr)
      for (const Writes::Shown &shown : target.summary->writes.shown)
        if (llvm::Value *root =
                rootOf(shown.route, target, *call.instruction->getModule(), task_.file);
            root != nullptr && root->getType()->isPointerTy())
          places.emplace_back(trailOf(*root).followedBy(shown.route), &shown);
  return places;
}

} // namespace scevd
