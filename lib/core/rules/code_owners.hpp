#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

/// Reads a CODEOWNERS file as its forge does. A line that the forge would skip is skipped.
namespace mergebot {

/// On GitHub patterns are much like gitignore's, and the last line that matches wins. On Gitea they are regular
/// expressions that `!` negates, and all lines that match add up.
enum class OwnersDialect { github, gitea };

struct OwnedPaths {
  Strings owners;  // logins, teams and e-mail addresses
  Strings paths;

  bool operator==(const OwnedPaths&) const = default;
};

/// Who owns a PR's paths.
struct Ownership {
  std::string file;
  std::string error;  // why it cannot be read; then nothing passes
  bool needs_write_access = false;
  std::vector<OwnedPaths> groups;  // one for each set of owners; a path without any is in none
};

constexpr std::size_t most_bytes_of_owners = 3 << 20;
constexpr std::size_t most_lines_of_owners = 20'000;

/// Where the forge looks, in its order.
[[nodiscard]] Strings owners_files(OwnersDialect dialect);

/// Leaves `file` to the caller.
[[nodiscard]] Ownership owners_of(const Strings& paths, std::string_view text, OwnersDialect dialect);

}  // namespace mergebot
