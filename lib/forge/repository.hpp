#pragma once

#include <cstdint>
#include <string>

namespace mergebot::forge {

struct Repository {
  std::int64_t id = 0;            // the forge's own, which survives renames; 0 while unknown
  std::string name;               // "owner/name"
  std::int64_t installation = 0;  // 0 if unknown, or if the bot is an account
  std::string default_branch;
  bool is_private = false;

  [[nodiscard]] std::string owner() const { return name.substr(0, name.find('/')); }
  bool operator==(const Repository&) const = default;
};

}  // namespace mergebot::forge
