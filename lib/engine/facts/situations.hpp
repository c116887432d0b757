#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/cache.hpp"
#include "engine/facts/situation.hpp"

namespace mergebot::engine {

/// The last situation read of each PR, packed so that 100,000 fit. Thread-safe.
class Situations {
 public:
  explicit Situations(std::size_t most_bytes) : packed_(most_bytes) {}

  /// Leaves out its checks, which the store has.
  void keep(store::RepoId repo, Situation situation);
  [[nodiscard]] std::optional<Situation> find(store::RepoId repo, int pull);
  /// So that PRs that are long closed do not keep their workflows in memory.
  void forget(store::RepoId repo, int pull) { packed_.forget({repo, pull}); }

 private:
  struct Packed {
    std::string bytes;
    std::size_t unpacked_size = 0;
    std::vector<std::shared_ptr<const void>> shared;  // the policy and the workflows, which many PRs have in common
  };

  Cache<std::pair<store::RepoId, int>, Packed> packed_;
};

}  // namespace mergebot::engine
