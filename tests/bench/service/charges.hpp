#pragma once

#include <span>

#include "sandbox/traffic.hpp"

namespace mergebot::bench {

/// What some requests cost of GitHub's allowances.
struct Charges {
  int calls = 0;    // to REST, but for those answered 304 and those that the App makes in its own name
  int writes = 0;   // among the calls
  int content = 0;  // among the writes: comments and reactions
  int queries = 0;  // to GraphQL
  int tokens = 0;   // issued
};

[[nodiscard]] Charges charges_for(std::span<const sandbox::Exchange> exchanges);

}  // namespace mergebot::bench
