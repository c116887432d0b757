#include "core/queue/line.hpp"

#include <algorithm>
#include <array>

namespace mergebot::queue {

std::string_view name_of(Result result) {
  constexpr std::array<std::string_view, 3> names{"running", "passed", "failed"};
  return names.at(static_cast<std::size_t>(result));
}

Positions members_of(const Line& line, int last) {
  Positions members;
  std::vector<char> touched(static_cast<std::size_t>(line.lanes));
  const auto is_touched = [&](int lane) { return touched.at(static_cast<std::size_t>(lane)) != 0; };
  for (int position = last; position > 0; --position) {
    const auto& lanes = line.entries.at(static_cast<std::size_t>(position - 1)).lanes;
    if (position != last && std::ranges::none_of(lanes, is_touched)) continue;
    members.push_back(position);
    for (const int lane : lanes) touched.at(static_cast<std::size_t>(lane)) = 1;
  }
  std::ranges::reverse(members);
  return members;
}

}  // namespace mergebot::queue
