#include "config/documents.hpp"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <fstream>
#include <sstream>

#include "config/layers.hpp"

namespace mergebot::config {
namespace {

using namespace std::chrono_literals;

std::string shipped_example(const std::string& name) {
  const std::ifstream file(MERGEBOT_EXAMPLES "/" + name);
  REQUIRE(file.is_open());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

TEST_CASE("the example rules load and survive a round trip") {
  const auto rules = parse_rules(shipped_example("rules.yaml"));
  REQUIRE(rules.size() == 3);
  CHECK(rules[1] == Rule{"Code", {"*", "-.github/**"}, {"role:write"}, {"Lint", "Test"}, true, 1});
  CHECK(rules[2] == Rule{"Workflows and rules", {"*"}, {"role:maintain"}, {"Lint", "Test"}, false, 2});
  CHECK(parse_rules(rules_to_json(rules).dump(1, '\t')) == rules);
}

TEST_CASE("a rule may be written loosely") {
  CHECK(parse_rules("name: 2024\npatterns: docs\napproved_by: '@Ana'\nmandatory_checks_name: test (linux, 1)") ==
        Rules{{"2024", {"docs"}, {"Ana"}, {"test (linux, 1)"}}});
  CHECK(parse_rules("- {name: a, patterns: [b], approved_by: [], mandatory_checks_name: null}") ==
        Rules{{"a", {"b"}, {}, {}}});
  CHECK(parse_rules("- {name: a, patterns: b, approved_by: [Role:Admin, 'ci[bot]', '@acme/a.b']}")[0].approved_by ==
        Strings{"role:admin", "ci[bot]", "acme/a.b"});
}

TEST_CASE("a rule for some authors may need no approval") {
  const auto rules = parse_rules("- {name: a, patterns: b, authors: ['@renovate[bot]'], min_approvals: 0}");
  CHECK(rules == Rules{{.name = "a", .patterns = {"b"}, .min_approvals = 0, .authors = {"renovate[bot]"}}});
  CHECK(parse_rules(rules_to_json(rules).dump()) == rules);
}

TEST_CASE("bad rules are refused") {
  const std::string start = "- name: a\n  patterns: [b]\n";
  const auto [text, expected] = GENERATE_COPY(table<std::string, std::string>({
      {"", "there are no rules"},
      {"[]", "there are no rules"},
      {"rules.yaml", "there are no rules"},
      {"- name: a", "line 1: this entry lacks `patterns`"},
      {start, "line 1: this entry lacks `approved_by`"},
      {"- {patterns: b, approved_by: c}", "lacks `name`"},
      {"- {name: a, patterns: [], approved_by: c}", "at least one pattern"},
      {start + "  aproved_by: [c]", "line 3: `aproved_by`: unknown key; did you mean `approved_by`?"},
      {start + "  approved_by: c\n  checks: [d]", "did you mean `mandatory_checks_name`?"},
      {start + "  approved_by:\n  # - c\n", "line 3: `approved_by`: list the approvers"},
      {start + "  approved_by: c, d", "one value or several"},
      {start + "  approved_by:\n  - c\n  - Ana Lima", "line 5: `approved_by`: `Ana Lima` is neither a login"},
      {start + "  approved_by: [write]", "did you mean `role:write`?"},
      {start + "  approved_by: [role:triage]", "not a role that can approve"},
      {start + "  approved_by: [c, C]\n  min_approvals: 2", "line 4: `min_approvals`: 2 approvals are needed"},
      {start + "  approved_by: c\n  min_approvals: 0", "only a rule with `authors`"},
      {start + "  approved_by: c\n  authors:\n  # - d", "line 4: `authors`: list the authors"},
      {start + "  approved_by: c\n  mandatory_checks_name: ['']", "a value is missing"},
  }));
  CHECK_THROWS_WITH(parse_rules(text), Catch::Contains(expected));
}

TEST_CASE("the example settings, an empty file and empty sections are the defaults") {
  const auto text = GENERATE(as<std::string>{}, shipped_example("settings.yaml"), "", "{}", "merge:\nlabels:\n");
  CHECK(settings_to_json(parse_settings(text)) == settings_to_json(Settings{}));
}

TEST_CASE("every setting is read into its field and written back") {
  const auto document = nlohmann::ordered_json::parse(R"({
    "mode": "paused",
    "merge": {"method": "push", "wait_for": "mandatory", "branches": ["release/*"], "timeout": "2h",
      "start_timeout": "90s", "never_skip": [], "keep_approvals": "same_change", "allow_self_approval": true,
      "coverage": "per_path", "code_owners": true,
      "auto": [{"label": "go", "author": ["ana"], "title": "^a", "paths": ["b"]}], "ready_timeout": "1d",
      "title_pattern": "^fix: ", "message": "{{body}}\n\nThanks\n",
      "freezes": [{"from": "Fri 16:00", "to": "Monday 8:09", "zone": "Europe/Berlin", "branches": ["main"]},
        {"from": "1970-01-02 00:01", "to": "2028-02-29 00:00", "zone": "UTC", "branches": []}], "allow_no_checks": true,
      "max_check_age": "3d", "command_max_age": "1h", "revert_max_age": "2d", "max_unrelated_failures": 0,
      "start_ci": {"slow": "nightly"}},
    "permissions": {"merge": ["@a"], "ignore_current": ["@b"], "ignore_mandatory": ["@i"], "priority": ["@j"],
      "try": ["@k"], "force": [], "revert": ["@c"], "rebase": ["@d"],
      "label": ["@e"], "cherry_pick": ["acme/release"], "cancel": ["@f"], "retry": ["@g"], "status": ["@h"]},
    "labels": {"required": [["a", "b"]], "blocking": ["wip"], "expected": [["c"]], "self_service": ["d"],
      "auto": [{"label": "e", "title": "(?i)f", "paths": ["g"], "has_label": ["h"], "outside_author": true}],
      "backport": {"to/*": "release/*"}, "cc": {"🚀": ["ana", "acme/gpu"]}, "ci_tags": ["ci/*"]},
    "ci": {"comment": "never", "publish_check": true, "sources": {"a": "app:b", "c": ".github/workflows/d.yml"},
      "comment_interval": "100ms", "links": {"Docs": "https://example.org/{pr}/"}, "unstable": ["e"],
      "quarantined_tests": ["t*"], "flaky_window": "1d", "failure_patterns": ["^E\\d+"], "test_reports": ["junit-*"]},
    "trunk": {"stable_branch": "viable/strict", "required": ["a"], "report_issue": true, "auto_revert": false},
    "queue": {"enabled": true, "checks": ["b"], "batch_size": 2, "parallel": 3, "timeout": "5m",
      "priority_labels": {"hotfix": "high"}, "lanes": {"web": {"paths": ["web"], "checks": ["c"]}}},
    "notify": {"oncall": ["queue_held", "bypass"]}, "locked": []})");
  const auto settings = parse_settings(document.dump(2, ' ', true));
  CHECK(settings_to_json(settings) == document);
  CHECK(settings.mode == BotMode::paused);
  CHECK(settings.merge.method == MergeMethod::push);
  CHECK(settings.merge.wait_for == WaitFor::mandatory);
  CHECK(settings.merge.keep_approvals == KeepApprovals::same_change);
  CHECK(settings.merge.start_timeout == 90s);
  CHECK(settings.ci.comment == CiCommentMode::never);
  CHECK(settings.labels.automatic.at(0).title == "(?i)f");
  CHECK(settings.queue.parallel == 3);
  CHECK(settings.queue.priority_labels.at("hotfix") == Priority::high);
  CHECK(settings.notify.at("oncall") == std::vector{NoticeKind::queue_held, NoticeKind::bypass});
  CHECK(settings.merge.freezes.at(0).from.minutes == 4 * 24h + 16h);
  CHECK(settings.merge.freezes.at(0).to.minutes == 8h + 9min);
  CHECK(settings.merge.freezes.at(1).from.minutes == 24h + 1min);
}

TEST_CASE("permissions that are left out keep their defaults") {
  const auto permissions = parse_settings("permissions: {force: [], revert: Admin, retry: '@acme/ci'}").permissions;
  CHECK(permissions.force.empty());
  CHECK(permissions.revert == Strings{"admin"});
  CHECK(permissions.retry == Strings{"acme/ci"});
  CHECK(permissions.merge == Permissions{}.merge);
}

TEST_CASE("spaces around a value are dropped, except in a pattern") {
  const auto settings = parse_settings("labels: {blocking: ' wip '}\nci: {failure_patterns: 'E '}");
  CHECK(settings.labels.blocking == Strings{"wip"});
  CHECK(settings.ci.failure_patterns == Strings{"E "});
}

TEST_CASE("a whole number may be written with a point") {
  CHECK(parse_settings("queue: {parallel: 2.0}").queue.parallel == 2);
}

TEST_CASE("each entry of a flat list of required labels is a group") {
  CHECK(parse_settings("labels: {required: [a, b, [c, d]]}").labels.required ==
        std::vector<Strings>{{"a"}, {"b"}, {"c", "d"}});
}

TEST_CASE("bad settings are refused") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"- mode: active", "line 1: expected `key: value` pairs, not a list"},
      {"merge:\n  metod: push", "line 2: `merge.metod`: unknown key; did you mean `method`?"},
      {"merge:\n  method: sqash", "line 2: `merge.method`: `sqash` is not a valid value; did you mean `squash`?"},
      {"mode: sleeping", "use one of `active`, `observe`, `paused`"},
      {"mode: [active]", "expected one value"},
      {"merge: {timeout: 60}", "`60` is not a duration"},
      {"merge: {timeout: 0s}", "at least 1ms"},
      {"merge: {allow_no_checks: ture}", "did you mean `true`?"},
      {"merge: {branches: [refs/heads/dev]}", "without `refs/heads/`"},
      {"merge: {branches: ['a..b']}", "git does not allow"},
      {"merge:\n  auto:\n  - author: ana\n    label:\n", "line 4: `merge.auto.label`: a value is missing"},
      {"locked: [force]", "did you mean `permissions.force`?"},
      {"locked: [rule]", "did you mean `rules`?"},
      {"merge:\n\n  method push", "line 3: `merge`: expected `key: value` pairs, not text; is a colon"},
      {"merge: {auto: [{}]}", "needs a condition"},
      {"merge: {message: '{{#a}}'}", "line 1: `merge.message`"},
      {"merge:\n  message: [a]", "put a template in quotes"},
      {"merge: {freezes: [{from: 'Fri 16:00'}]}", "`to`"},
      {"merge: {freezes: [{from: 'Fry 16:00', to: 'Mon 08:00'}]}", "neither a time of the week"},
      {"merge: {freezes: [{from: '2027-02-29 00:00', to: '2027-03-05 00:00'}]}", "neither a time of the week"},
      {"merge: {freezes: [{from: '2027-03-06 00:00', to: '2027-03-05 00:00'}]}", "end after it begins"},
      {"merge: {freezes: [{from: 'Fri 16:00', to: '2027-03-05 00:00'}]}", "both be dates"},
      {"merge: {freezes: [{from: 'Fri 16:00', to: 'Mon 08:00', zone: Berlin}]}", "not a time zone"},
      {"labels: {backport: {old: 'release/*'}}", "only then may its branch"},
      {"queue: {lanes: {web: {checks: a}}}", "lacks `paths`"},
      {"queue: {enabled: true, lanes: {web: {paths: a}}}", "the `checks` of the lane `web`"},
      {"notify: {oncall: [bypas]}", "did you mean `bypass`?"},
      {"permissions: {merge: [ana]}", "a person is `\"@login\"`"},
      {"permissions: {merge: ['role:write']}", "did you mean `write`?"},
      {"permissions:\n  force:\n", "line 2: `permissions.force`: write `[]` for none"},
      {"labels:\n  blocking:\n  - status: hold", "put text that holds `: ` in quotes"},
      {"labels:\n  blocking: [“hold”]", "typographic quote"},
      {"labels: {required: [[]]}", "at least one label"},
      {"labels: {auto: [{title: a}]}", "lacks `label`"},
      {"labels: {auto: [{label: a}]}", "needs a condition"},
      {"labels: {auto: [{label: a, title: '(?=b)'}]}", "not a valid RE2 pattern"},
      {"labels: {cc: {a: ['b c']}}", "neither a login nor a team"},
      {"ci: {failure_patterns: ['(']}", "not a valid RE2 pattern"},
      {"ci: {sources: {a: test.yml}}", "nor a workflow file"},
      {"ci: {links: {a: 'javascript:alert(1)'}}", "a link starts with"},
      {"ci: {links: {a: 'https://example.org/{number}'}}", "placeholder"},
      {"ci: {unstable: [\"a\\nb\"]}", "one line"},
      {"ci: {unstable: " + std::string(4001, 'x') + "}", "longer than 4000 bytes"},
      {"trunk: {stable_branch: stable}", "`trunk.required`"},
      {"trunk: {stable_branch: '-f', required: a}", "git does not allow"},
      {"trunk: {stable_branch: mergebot/queue/x, required: a}", "the bot's own"},
      {"queue: {enabled: true}", "`queue.checks`"},
      {"queue: {batch_size: 1.5}", "not a whole number"},
  }));
  CHECK_THROWS_WITH(parse_settings(text), Catch::Contains(expected));
}

TEST_CASE("the published schemas are current") {
  INFO("Run `mergebot rules schema > config/rules.schema.json`, and the same for settings");
  CHECK(nlohmann::ordered_json::parse(shipped_example("rules.schema.json")) == rules_schema());
  CHECK(nlohmann::ordered_json::parse(shipped_example("settings.schema.json")) == settings_schema());
}

TEST_CASE("the example for a company loads") {
  const auto owners = parse_settings(shipped_example("company/mergebot.yaml"));
  CHECK(is_locked(owners, "permissions.force"));
  CHECK(parse_rules(shipped_example("company/merge_rules.yaml")).size() == 3);
  const auto monorepo = lay_over(owners, shipped_example("company/monorepo.yaml"), Level::repository);
  CHECK_NOTHROW(require_sound(monorepo));
  CHECK(monorepo.settings.queue.lanes.size() == 2);
}

TEST_CASE("settings are laid over the owner's key by key") {
  const auto owners = parse_settings(
      "merge: {method: push, max_check_age: 3d, timeout: 1h, auto: [{label: a}]}\n"
      "ci: {links: {a: 'https://a.example'}}\nqueue: {checks: [ci]}");
  const auto layered = lay_over(owners,
                                "merge: {max_check_age: null, timeout: 2h, auto: [{label: b}]}\n"
                                "ci: {links: {b: 'https://b.example'}}\nqueue: {enabled: true}",
                                Level::repository);
  CHECK(
      settings_to_json(layered.settings) ==
      settings_to_json(parse_settings("merge: {method: push, timeout: 2h, auto: [{label: b}]}\n"
                                      "ci: {links: {b: 'https://b.example'}}\nqueue: {enabled: true, checks: [ci]}")));
  CHECK(layered.keys == Strings{"merge.timeout", "merge.auto", "merge.max_check_age", "ci.links", "queue.enabled"});
  CHECK_NOTHROW(require_sound(layered));
  CHECK_THROWS_WITH(lay_over(owners, "merge:\n  auto:\n", Level::repository), Catch::Contains("write `[]` for none"));
  CHECK_THAT(lay_over(layered.settings, "\nqueue: {checks: []}", Level::repository).misfits.at(0),
             Catch::StartsWith("line 2: `queue.checks`"));
}

TEST_CASE("a locked key keeps the owner's value") {
  const auto owners = parse_settings(
      "labels: {blocking: [hold]}\nmerge: {freezes: [{from: Fri 16:00, to: Mon 08:00}]}\n"
      "locked: [labels.blocking, merge, notify]");
  const auto [text, told] = GENERATE(table<std::string, std::string>({
      {"labels: {blocking: []}", "line 1: `labels.blocking`: the owner has locked it at `[\"hold\"]`"},
      {"merge: {freezes: []}", "`merge.freezes`: the owner has locked it"},
      {"merge: {title_pattern: a}", "`merge.title_pattern`: the owner has locked it"},
      {"merge: {timeout: 1h}", "`merge.timeout`: the owner has locked it"},
      {"notify: {a: bypass}", "`notify`: the owner has locked it"},
      {"locked: []", "only an owner's settings"},
  }));
  const auto layered = lay_over(owners, text, Level::repository);
  CHECK(settings_to_json(layered.settings) == settings_to_json(owners));
  CHECK_THROWS_WITH(require_sound(layered), Catch::Contains(told));
  CHECK_NOTHROW(require_sound(lay_over(owners, settings_to_json(owners).dump(), Level::repository)));
}

TEST_CASE("one answer names every fault") {
  CHECK_THROWS_WITH(parse_settings("mode: x\nmerge:\n  timeout: y\n  method: z\n"),
                    Catch::StartsWith("line 1: ") && Catch::Contains("\nline 3: ") && Catch::Contains("\nline 4: "));
}

}  // namespace
}  // namespace mergebot::config
