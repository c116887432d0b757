#include "core/checks/merge_options.hpp"

#include <fmt/core.h>

namespace mergebot {

std::string named_on_pull(const std::string& name, int pull) { return fmt::format("{} on #{}", name, pull); }

MergeOptions options_below(MergeOptions options, int pull) {
  const auto ending = named_on_pull("", pull);
  std::erase_if(options.ignored, [&](const std::string& name) { return !name.ends_with(ending); });
  for (auto& name : options.ignored) name.resize(name.size() - ending.size());
  return options;
}

}  // namespace mergebot
