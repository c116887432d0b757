#pragma once

#include <string>

#include "simulation/books.hpp"

/// Judges what `try` runs and what it reports. Each gives what is wrong, or nothing.
namespace mergebot::simulation {

[[nodiscard]] std::string flaw_of_try(Hub& hub, const Books& books, const std::string& branch, const Sha& commit);
[[nodiscard]] std::string flaw_of_passed_try(const Hub& hub, const Comment& report);

}  // namespace mergebot::simulation
