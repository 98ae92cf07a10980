#include "analysis/work/routes.h"

#include "analysis/ir/tags.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace scevd {
namespace {

constexpr std::size_t mostLoads = 4;

/// Gives the value that the pointer is an offset from.
llvm::Value *strip(llvm::Value *pointer, std::int64_t &offset, bool skipsIndices) {
  while (auto *step = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
    const llvm::Value *base = step->getPointerOperand()->stripInBoundsOffsets();
    const auto *global = llvm::dyn_cast<llvm::GlobalValue>(base);
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(step);
    if (instruction == nullptr && global == nullptr)
      break;
    const llvm::DataLayout &layout =
        instruction != nullptr ? instruction->getDataLayout() : global->getDataLayout();
    const unsigned bits = layout.getIndexTypeSizeInBits(step->getType());
    llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> indices;
    llvm::APInt constant(bits, 0);
    if (!step->getType()->isPointerTy() || !step->collectOffset(layout, bits, indices, constant) ||
        !constant.isSignedIntN(32) || (!indices.empty() && !skipsIndices))
      break;
    offset += constant.getSExtValue();
    pointer = step->getPointerOperand();
  }
  return pointer;
}

Trail trace(llvm::Value &pointer, bool skipsIndices) {
  Trail trail{&pointer};
  while (true) {
    std::int64_t offset = 0;
    trail.root = strip(trail.root, offset, skipsIndices && trail.loads.empty());
    trail.offsets.insert(trail.offsets.begin(), offset);
    auto *load = llvm::dyn_cast<llvm::LoadInst>(trail.root);
    if (load == nullptr || !load->isSimple() || trail.loads.size() == mostLoads)
      return trail;
    trail.loads.insert(trail.loads.begin(), load);
    trail.root = load->getPointerOperand();
  }
}

constexpr llvm::StringLiteral routeAttribute = "scevd.route";

std::string nameOf(const llvm::GlobalVariable &global, const std::string &file) {
  if (global.hasAttribute(routeAttribute))
    return global.getAttribute(routeAttribute).getValueAsString().str();
  const bool isLocal = global.hasLocalLinkage() || global.hasAttribute(Label::Local);
  return global.getName().str() + (isLocal ? "/" + file : "");
}

llvm::Metadata *readNode(llvm::StringRef &text, llvm::LLVMContext &context) {
  std::uint64_t number = 0;
  const char kind = text.front();
  text = text.drop_front();
  (void)text.consumeInteger(10, number);
  text = text.drop_front();
  if (kind == 'i')
    return llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), number));
  if (kind == 's')
    return llvm::MDString::get(context,
                               std::exchange(text, text.drop_front(number)).take_front(number));
  llvm::SmallVector<llvm::Metadata *> operands;
  for (; number > 0; --number)
    operands.push_back(readNode(text, context));
  return llvm::MDNode::get(context, operands);
}

/// False if it is too large, or has a part of another kind.
bool writeNode(const llvm::Metadata *node, std::string &text) {
  constexpr std::size_t longest = 1000;
  if (const auto *word = llvm::dyn_cast_or_null<llvm::MDString>(node)) {
    text += "s" + std::to_string(word->getLength()) + ":" + word->getString().str();
    return true;
  }
  if (const auto *number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node)) {
    text += "i" + std::to_string(number->getZExtValue()) + ":";
    return true;
  }
  const auto *tuple = llvm::dyn_cast_or_null<llvm::MDTuple>(node);
  if (tuple == nullptr || tuple->isDistinct() || text.size() > longest)
    return false;
  text += "t" + std::to_string(tuple->getNumOperands()) + ":";
  return llvm::all_of(tuple->operands(),
                      [&](const llvm::MDOperand &each) { return writeNode(each, text); });
}

} // namespace

bool Trail::hasBaseOf(const Trail &other) const {
  return root == other.root &&
         llvm::ArrayRef(offsets).drop_back() == llvm::ArrayRef(other.offsets).drop_back();
}

Trail Trail::followedBy(const Route &route) const {
  Trail longer{root, offsets};
  longer.offsets.back() += route.offsets.front();
  longer.offsets.insert(longer.offsets.end(), route.offsets.begin() + 1, route.offsets.end());
  return longer;
}

Trail trailOf(llvm::Value &pointer) { return trace(pointer, false); }
Trail trailToArrayOf(llvm::Value &pointer) { return trace(pointer, true); }

std::optional<Route> routeOf(const Trail &trail, const std::string &file) {
  if (const auto *argument = llvm::dyn_cast<llvm::Argument>(trail.root))
    return Route{static_cast<int>(argument->getArgNo()), "", trail.offsets};
  const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(trail.root);
  if (global == nullptr || !global->hasName() || global->getName().starts_with(".") ||
      global->isThreadLocal())
    return std::nullopt;
  return Route{-1, nameOf(*global, file), trail.offsets};
}

llvm::GlobalVariable &globalOf(const Route &route, llvm::Module &module, const std::string &file) {
  llvm::GlobalVariable *own =
      module.getNamedGlobal(llvm::StringRef(route.global).rsplit('/').first);
  if (own != nullptr && nameOf(*own, file) == route.global)
    return *own;
  for (llvm::GlobalVariable &global : module.globals())
    if (global.hasAttribute(routeAttribute) && nameOf(global, file) == route.global)
      return global;
  auto *added = new llvm::GlobalVariable(
      module, llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), 0), false,
      llvm::GlobalValue::ExternalLinkage, nullptr, route.global);
  added->addAttribute(routeAttribute, route.global);
  return *added;
}

// The tag of a large struct names all its members' types, so only the scalar's type is kept then.
std::string tagText(const llvm::MDNode *tag) {
  std::string text;
  if (tag == nullptr || writeNode(tag, text))
    return text;
  text = "t3:";
  return tag->getNumOperands() == 3 && writeNode(tag->getOperand(1), text) &&
                 writeNode(tag->getOperand(1), text)
             ? text + "i0:"
             : "";
}

llvm::MDNode *tagOf(llvm::StringRef text, llvm::LLVMContext &context) {
  return text.empty() ? nullptr : llvm::cast<llvm::MDNode>(readNode(text, context));
}

} // namespace scevd
