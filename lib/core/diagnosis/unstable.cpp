#include "core/diagnosis/unstable.hpp"

#include <algorithm>

#include "core/checks/check_names.hpp"
#include "core/diagnosis/shards.hpp"

namespace mergebot {

std::optional<std::string> job_called_unstable(const Issue& issue) {
  constexpr std::string_view prefix = "UNSTABLE ";
  const auto title = trim(issue.title);
  if (!issue.open || issue.is_pull || !title.starts_with(prefix)) return std::nullopt;
  return std::string(trim(title.substr(prefix.size())));
}

const UnstableMark* unstable_mark_of(const Check& check, const std::vector<UnstableMark>& marks) {
  if (check.kind == CheckKind::workflow || awaits_its_run(check)) return nullptr;
  const auto job = without_matrix(check.name);
  const auto found = std::ranges::find_if(marks, [&](const UnstableMark& mark) {
    return mark.job == job || (without_matrix(mark.job) == job && without_shard(mark.job) == without_shard(check.name));
  });
  return found == marks.end() ? nullptr : &*found;
}

}  // namespace mergebot
