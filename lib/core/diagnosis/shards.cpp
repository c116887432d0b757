#include "core/diagnosis/shards.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "core/checks/check_names.hpp"

namespace mergebot {

std::string without_shard(std::string_view check_name) {
  static const RE2 counting(R"((?i)\s*(?:(?:shard|part|split|chunk|group)[ _=:-]*)?\d+(?:\s*(?:/|-?of-?)\s*\d+)?\)?)");
  static const RE2 number(R"(\d+)");
  const auto job = without_matrix(check_name);
  if (job.size() == check_name.size()) return std::string(check_name);
  Strings values;
  for (const auto written : split(check_name.substr(job.size() + 2), ",")) {
    auto& value = values.emplace_back(written);
    if (RE2::FullMatch(value, counting)) RE2::GlobalReplace(&value, number, "#");
  }
  return std::string(job) + " (" + join(values, ",");
}

std::string without_trigger(std::string_view check_name) {
  static const RE2 trigger(
      R"(^(ci/woodpecker|continuous-integration/(?:jenkins|drone))/(?:push|branch|pr(?:-head|-merge)?)(/|$))");
  std::string name(check_name);
  if (name.starts_with('c')) RE2::Replace(&name, trigger, R"(\1\2)");
  return name;
}

}  // namespace mergebot
