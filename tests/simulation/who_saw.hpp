#pragma once

#include <string>

#include "simulation/books.hpp"

/// Judges reviews by who really saw which change, and who really made it.
namespace mergebot::simulation {

/// Where a PR is about to go.
struct Destination {
  std::string branch;
  Sha parent;  // of the commit, if the bot makes it
};

/// The trees that the PR's change could give on `onto`: one for each tip that its base has had, and one for each head
/// of the PR below it that has landed.
[[nodiscard]] Strings trees_from(Hub& hub, const Books& books, const Pull& pull, const Sha& onto);

/// What keeps the reviews in `reviewed` from approving `pull`, to follow the word "landed". Empty if nothing does.
[[nodiscard]] std::string lack_of_approval(Hub& hub, const Books& books, const Pull& pull, const PullState& reviewed,
                                           const Destination& destination);

}  // namespace mergebot::simulation
