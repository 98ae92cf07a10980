#include "analysis/input/source/unit/parameter_bindings.h"

#include "analysis/input/source/unit/source_origin.h"

namespace scevd {
namespace {

/// A `bool` is held in a byte, but is passed as a bit.
bool holdsArgument(const SourceOrigin &origin, const SourceLoop &loop, std::uint32_t variable,
                   const llvm::Argument &argument) {
  const auto held = std::ranges::find(loop.scope, variable, &Held::variable);
  if (held == loop.scope.end() || !held->value.index)
    return false;
  const llvm::Value *value = origin.valueOf(held->value);
  if (const auto *widened = llvm::dyn_cast<llvm::ZExtInst>(value))
    value = widened->getOperand(0);
  return value == &argument;
}

/// Looks for one name in the parts of an answer.
struct Search {
  const std::string &name;

  bool in(const std::optional<Formula> &formula) const {
    return formula && std::ranges::count(formula->variables, name, &Variable::name) > 0;
  }
  bool in(const std::vector<Assumption> &assumptions) const {
    return llvm::any_of(assumptions, [&](const Assumption &each) {
      return std::ranges::count(each.variables, name, &Variable::name) > 0;
    });
  }
  bool inCount(const auto &count) const {
    if constexpr (requires { count.likely; })
      if (count.likely && (in(count.likely->exact) || in(std::optional(count.likely->max))))
        return true;
    return in(count.exact) || in(count.max) || in(count.assumptions);
  }
  bool in(const Loop &loop) const {
    return inCount(loop.tripCount) ||
           (loop.tripCount.hangsFor && loop.tripCount.hangsFor->contains(name)) ||
           llvm::any_of(loop.exits, [&](const ExitCount &exit) { return inCount(exit); });
  }
  bool in(const ExitValue &value) const {
    return in(value.value) || in(value.min) || in(value.max) || in(value.assumptions);
  }
  bool in(const ValueEvolution &value) const {
    return in(value.start) || in(value.step) || in(value.exitValue) || in(value.assumptions);
  }
};

/// The loop on whose entry the names in this one's total have their values.
const Loop &outermost(const Loop &loop, const std::vector<Loop> &loops) {
  return loop.parent ? outermost(*std::ranges::find(loops, *loop.parent, &Loop::id), loops) : loop;
}

} // namespace

ParameterBindings::ParameterBindings(const SourceOrigin &origin, const Bindings &bindings) {
  for (const auto [index, variable] : llvm::enumerate(origin.notes().variables)) {
    const auto bound = bindings.find(variable.wording.text);
    const llvm::Argument *argument = bound != bindings.end() ? origin.argumentOf(index) : nullptr;
    if (argument == nullptr)
      continue;
    for (const auto [position, loop] : llvm::enumerate(origin.notes().loops))
      if (loop.state == SourceLoop::State::Natural &&
          !holdsArgument(origin, loop, index, *argument))
        changed_.push_back({position, bound->first, bound->second});
  }
}

void ParameterBindings::choose(const Answer &unbound) {
  for (Changed &changed : changed_) {
    const Search search{changed.name};
    const Loop &loop = unbound.loops[changed.loop];
    const auto inValue = [&](const auto &value) {
      return value.loop == loop.id && search.in(value);
    };
    const auto inTotal = [&](const Loop &inner) {
      return search.inCount(inner.total) && &outermost(inner, unbound.loops) == &loop;
    };
    changed.isInFormula = search.in(loop) || llvm::any_of(unbound.loops, inTotal) ||
                          llvm::any_of(unbound.exitValues, inValue) ||
                          llvm::any_of(unbound.values, inValue);
  }
}

bool ParameterBindings::meansArgument(const std::string &name, std::size_t loop) const {
  return llvm::any_of(changed_, [&](const Changed &changed) {
    return changed.loop == loop && changed.name == name && !changed.isInFormula;
  });
}

void ParameterBindings::explain(Answer &answer) const {
  for (const Changed &changed : changed_) {
    if (!changed.isInFormula)
      continue;
    Loop &loop = answer.loops[changed.loop];
    const Assumption note{.code = Code::ValueAtLoop,
                          .text = "Takes " + changed.name + " = " + changed.value +
                                  " on entry to the loop, where it may differ from the argument.",
                          .range = loop.head};
    loop.tripCount.assumptions.push_back(note);
    loop.tripCount.assumptions.back().appliesTo = {"exact", "max", "constantMax"};
    for (Loop &inner : answer.loops)
      if (inner.total.max && &outermost(inner, answer.loops) == &loop)
        inner.total.assumptions.push_back(note);
    for (ExitValue &value : answer.exitValues)
      if (value.loop == loop.id && (value.value || value.min || value.max))
        value.assumptions.push_back(note);
    for (ValueEvolution &value : answer.values)
      if (value.loop == loop.id)
        value.assumptions.push_back(note);
  }
}

} // namespace scevd
