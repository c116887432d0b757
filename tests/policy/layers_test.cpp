#include <catch2/catch.hpp>

#include "policy/edits.hpp"
#include "store/repos.hpp"
#include "store/store.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::policy {
namespace {

using Catch::Contains;
using store::DocumentKind;

constexpr auto rules = DocumentKind::rules;
constexpr auto settings = DocumentKind::settings;

std::string one_rule(const std::string& name) { return "{name: " + name + ", patterns: a, approved_by: b}"; }

struct Company {
  void set(const std::string& subject, DocumentKind kind, const std::string& text) {
    store.write([&](store::Db& db) { save(db, {subject, kind, "ana"}, text); });
  }
  void take_back(const std::string& subject, DocumentKind kind) {
    store.write([&](store::Db& db) { unset(db, {subject, kind, "ana"}); });
  }
  bool found(const std::string& subject, DocumentKind kind, const store::PolicyFile& file) {
    return store.write([&](store::Db& db) { return note_file(db, subject, kind, file, {}); });
  }
  bool commit(const std::string& subject, DocumentKind kind, const std::string& text) {
    return found(subject, kind, {".github/x.yaml", "abcdef0123", text});
  }
  InForce of(const std::string& subject = "acme/widgets") {
    return store.read([&](store::Db& db) { return in_force(db, subject); });
  }
  std::string notes(DocumentKind kind) {
    return store.read([&](store::Db& db) {
      return join(notes_on(db, layers_of(db, "acme/widgets"), in_force(db, "acme/widgets"), kind), "\n");
    });
  }

  testing::TemporaryDirectory directory;
  store::Store store{directory.path() / "db"};
};

TEST_CASE_METHOD(Company, "rules come from the first place that has any, and unset goes back") {
  const auto serving = [&] { return of().rules.rules.at(0).name + " / " + of().rules.origin; };
  CHECK(serving() == "Default / built in");
  commit("acme", rules, one_rule("A"));
  CHECK(serving() == "A / .github/x.yaml at abcdef0 in acme/.github");
  set("ACME", rules, one_rule("B"));
  CHECK(serving() == "B / stored version 2 of acme");
  commit("acme/widgets", rules, one_rule("C"));
  CHECK(serving() == "C / .github/x.yaml at abcdef0 in acme/widgets");
  set("acme/widgets", rules, one_rule("D"));
  CHECK_FALSE(commit("acme/widgets", rules, one_rule("E")));
  CHECK(serving() == "D / stored version 2 of acme/widgets");
  CHECK_THAT(notes(rules), Contains("in acme/widgets is hidden") && Contains("in acme/.github is hidden"));
  CHECK(of("acme-labs/widgets").rules.origin == "built in");

  take_back("acme/widgets", rules);
  CHECK(of().rules.rules.at(0).name == "E");
  CHECK(found("acme/widgets", rules, {}));
  take_back("acme", rules);
  CHECK(of().rules.rules.at(0).name == "A");
  CHECK(notes(rules).empty());
}

TEST_CASE_METHOD(Company, "a lock refuses new versions and overrules older ones") {
  set("acme/widgets", rules, one_rule("Own"));
  set("acme/widgets", settings, "mode: paused\npermissions: {force: [write]}");
  set("acme", settings, "permissions: {force: [admin]}\nlocked: [rules, permissions]");
  const auto now = of();
  CHECK(now.rules.origin == "built in");
  CHECK(now.settings.settings.permissions.force == Strings{"admin"});
  CHECK(now.settings.origins.at("permissions.force") == "stored version 1 of acme");
  CHECK(now.settings.origins.at("mode") == "stored version 1 of acme/widgets");
  CHECK(now.settings.problem.empty());
  CHECK_THAT(notes(settings), Contains("line 2: `permissions.force`: the owner has locked it"));
  CHECK_THAT(notes(rules), Contains("locked the `rules`"));
  CHECK_THROWS_WITH(set("acme/widgets", rules, one_rule("Own")), Contains("locked"));
  CHECK_THROWS_WITH(store.write([](store::Db& db) {
    roll_back(db, {"acme/widgets", settings}, 1);
  }),
                    Contains("locked"));
  CHECK_NOTHROW(set("acme", rules, one_rule("Theirs")));
}

TEST_CASE_METHOD(Company, "a file that is broken or cannot be read takes no restriction away") {
  const std::string subject = GENERATE("acme", "acme/widgets");
  const auto bad =
      GENERATE(store::PolicyFile{"x.yaml", "abc", "["}, store::PolicyFile{"x.yaml", "abc", "", "too large"});
  commit(subject, settings, "permissions: {revert: [admin]}");
  commit(subject, settings, "moed: paused");
  found(subject, settings, bad);
  found(subject, rules, bad);
  const auto now = of();
  CHECK(now.settings.settings.permissions.revert == Strings{"admin"});
  CHECK_THAT(now.settings.problem, Contains("x.yaml at abc in acme/"));
  CHECK_THAT(now.rules.problem, Contains("x.yaml at abc in acme/"));
  CHECK(now.rules.rules.empty());
}

TEST_CASE_METHOD(Company, "an owner's edit that a repository's settings no longer fit is a problem there") {
  set("acme", settings, "queue: {checks: [ci]}");
  set("acme/widgets", settings, "queue: {enabled: true}");
  set("acme", settings, "{}");
  CHECK_THAT(of().settings.problem, Contains("acme/widgets: line 1: `queue.enabled`"));
  CHECK(of("acme/gadgets").settings.problem.empty());
}

TEST_CASE_METHOD(Company, "an owner is no repository, and governs only its own") {
  for (const char* subject : {"acme", "acme/a", "ACME/b", "acme-labs/c", "acme0/d"}) set(subject, settings, "{}");
  store.read([](store::Db& db) {
    CHECK(store::repos(db).size() == 4);
    CHECK(governed_by(db, "Acme").size() == 2);
    CHECK(governed_by(db, "acme/B").size() == 1);
  });
}

}  // namespace
}  // namespace mergebot::policy
