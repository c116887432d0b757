#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "base/time.hpp"

namespace mergebot::sandbox {

class Repo;

struct PushRefusal {
  std::string reason;       // beside the ref
  std::string explanation;  // printed after "remote:"
};

/// What GitHub does only now and then, or only in some repositories.
struct Oddities {
  Duration tokens_unknown_for{};          // a new installation token gets 401
  Duration tokens_ungranted_for{};        // it gets 404 from what is private, and 403 for writes
  std::deque<PushRefusal> push_refusals;  // one for each of the next pushes
  std::optional<std::size_t> most_refs_a_push;
  Strings rules_on_every_branch;                     // their types; none is enforced
  bool requires_sign_in = false;                     // even to read a public repository
  std::map<int, std::string> stack_bases;            // of the PRs that are in GitHub's own stacks
  Duration comment_skew{};                           // by which a new comment's `updated_at` is late
  std::string sunset;                                // the header, on every answer of the API
  std::map<std::string, std::string> merge_results;  // of merge-async, by uuid
};

/// Of the whole site that `repo` is on. Use it only while no request is being served.
[[nodiscard]] Oddities& oddities(Repo& repo);

}  // namespace mergebot::sandbox
