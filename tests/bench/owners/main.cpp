// Judges a PR of 5,000 files against 5,000 lines of CODEOWNERS and against 1,000 rules, and prints the cost.

#include <fmt/core.h>
#include <sys/resource.h>

#include <cstdlib>
#include <ctime>
#include <functional>
#include <string>

#include "core/gate/gate.hpp"

namespace {

using namespace mergebot;

constexpr int size = 5000;
constexpr int rule_count = 1000;

PullFacts large_pull() {
  PullFacts facts{.pull = {.author = "otto"}, .opinions = {{{.reviewer = "ana", .state = ReviewState::approved}}}};
  facts.files.reserve(size);
  for (int n = 0; n < size; ++n) {
    facts.files.push_back(fmt::format("services/part{}/src/module{}/handler_{}.ext{}", n % rule_count, n, n, n));
  }
  return facts;
}

std::string github_line(int n) {
  switch (n % 4) {
    case 0: return fmt::format("/services/part{}/src/module{}/", n % rule_count, n);
    case 1: return fmt::format("*.ext{}", n);
    case 2: return fmt::format("**/module{}/**", n);
    default: return fmt::format("services/*/src/*/handler_{}.*", n);
  }
}

std::string gitea_line(int n) {
  return n % 2 == 0 ? fmt::format("services/[^/]*/src/module{}/.*", n) : fmt::format(R"(.*\\.ext{})", n);
}

/// `work` returns how many groups of paths it found, which must be all of them.
void measure(const std::string& name, std::size_t groups, const std::function<std::size_t()>& work) {
  const auto start = std::clock();
  const auto found = work();
  fmt::print("{:<40}{:>6} ms, {} groups of paths\n", name, (std::clock() - start) * 1000 / CLOCKS_PER_SEC, found);
  if (found != groups) std::abort();
}

void measure_owners(const std::string& name, OwnersDialect dialect, std::string (*pattern)(int)) {
  std::string text;
  for (int n = 0; n < size; ++n) text += fmt::format("{} @acme/team{}\n", pattern(n), n);
  auto facts = large_pull();
  const Policy policy{.rules = built_in_rules(), .settings = {.merge = {.code_owners = true}}};
  measure(name, size, [&] {
    facts.ownership = owners_of(facts.files, text, dialect);
    return evaluate(facts, policy, {}, {}).blockers.empty() ? 0 : facts.ownership.groups.size();
  });
}

void measure_rules() {
  Policy policy{.settings = {.merge = {.coverage = Coverage::per_path}}};
  policy.rules.reserve(rule_count);
  for (int n = 0; n < rule_count; ++n) {
    policy.rules.push_back(
        {fmt::format("Team {}", n), {fmt::format("services/part{}", n)}, {fmt::format("acme/team{}", n)}});
  }
  const auto facts = large_pull();
  measure("1,000 rules, per_path", rule_count,
          [&] { return apply_rules(policy.rules, facts, policy.settings, {}, {}).wanting_paths.size(); });
}

}  // namespace

int main() {
  fmt::print("A PR of 5,000 files against\n");
  measure_owners("5,000 lines of CODEOWNERS, GitHub", OwnersDialect::github, github_line);
  measure_owners("5,000 lines of CODEOWNERS, Gitea", OwnersDialect::gitea, gitea_line);
  measure_rules();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("Peak memory: {} MB\n", usage.ru_maxrss / 1024);
}
