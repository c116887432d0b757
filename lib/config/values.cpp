#include "config/values.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "core/merge/message_template.hpp"

namespace mergebot::config {
namespace {

bool has_login_form(const std::string& text) {
  static const RE2 form(R"(\w[\w.-]{0,99}(\[bot\])?)");
  return RE2::FullMatch(text, form);
}

bool has_team_form(const std::string& text) {
  static const RE2 form(R"(\w[\w.-]{0,99}/\w[\w.-]*)");
  return RE2::FullMatch(text, form);
}

std::string without_at_sign(const std::string& text) { return text.starts_with('@') ? text.substr(1) : text; }

/// What git check-ref-format refuses.
bool breaks_ref_format(const std::string& name) {
  static const RE2 fault(R"([ ~^:?*\[\\]|\.\.|//|@\{|^[-/.]|/\.|[/.]$|\.lock(/|$)|^(@|HEAD)$)");
  return RE2::PartialMatch(name, fault);
}

void check_ref_name(const yaml::Node& node, const std::string& name) {
  if (name.starts_with("refs/")) yaml::fail(node, "write the name without `refs/heads/` or `refs/tags/`");
  if (breaks_ref_format(name)) {
    yaml::fail(node, fmt::format("git does not allow {} as the name of a branch or tag", yaml::shown(node.text)));
  }
}

}  // namespace

std::string as_login_or_team(const yaml::Node& node) {
  auto name = without_at_sign(yaml::as_text(node));
  if (!has_login_form(name) && !has_team_form(name)) {
    yaml::fail(node, fmt::format("{} is neither a login nor a team (`org/team`, as in the team's URL)",
                                 yaml::shown(node.text)));
  }
  return name;
}

std::string as_approver(const yaml::Node& node) {
  const Strings roles{"role:write", "role:maintain", "role:admin"};
  auto text = lower(without_at_sign(yaml::as_text(node)));
  if (includes(roles, text)) return text;
  // As a login, `write` would hand the approval to whoever owns that account.
  if (includes(roles, "role:" + text)) {
    yaml::fail(node, fmt::format("`{0}` would be read as a login; did you mean `role:{0}`?", text));
  }
  if (contains(text, ":")) {
    yaml::fail(node,
               fmt::format("{} is not a role that can approve; {}", yaml::shown(text), yaml::advice(text, roles)));
  }
  return as_login_or_team(node);
}

std::string as_permission(const yaml::Node& node) {
  const Strings words{"anyone", "author", "returning_author", "triage", "write", "maintain", "admin"};
  auto text = yaml::as_text(node);
  if (includes(words, lower(text))) return lower(text);
  if (has_team_form(without_at_sign(text))) return without_at_sign(text);
  if (text.starts_with('@') && has_login_form(text.substr(1))) return text;
  yaml::fail(node, fmt::format("{} is not a valid entry (a person is `\"@login\"`, a team `org/team`); {}",
                               yaml::shown(text), yaml::advice(replace_all(text, "role:", ""), words)));
}

std::string as_regex(const yaml::Node& node) {
  auto text = yaml::as_text(node);
  if (one_line(node.text) == node.text) text = node.text;  // spaces at its ends are part of a pattern
  const RE2 pattern(text, RE2::Quiet);
  if (!pattern.ok()) {
    yaml::fail(node, fmt::format("{} is not a valid RE2 pattern: {}", yaml::shown(text), yaml::shown(pattern.error())));
  }
  return text;
}

std::string as_template(const yaml::Node& node) {
  if (node.kind != yaml::Kind::scalar) yaml::fail(node, "expected text; put a template in quotes, or below `|`");
  if (const auto error = message_template_error(node.text)) yaml::fail(node, *error);
  return node.text;
}

std::string as_branch(const yaml::Node& node) {
  auto name = yaml::as_text(node);
  check_ref_name(node, name);
  if (name.starts_with("mergebot/")) yaml::fail(node, "branches under `mergebot/` are the bot's own; choose another");
  return name;
}

std::string as_ref_pattern(const yaml::Node& node) {
  auto pattern = yaml::as_text(node);
  check_ref_name(node, replace_all(pattern, "*", "x"));
  return pattern;
}

std::string as_link(const yaml::Node& node) {
  static const RE2 form(R"(https?://[^\s/?#@]+([/?#]\S*)?)");
  auto url = yaml::as_text(node);
  if (!RE2::FullMatch(url, form)) {
    yaml::fail(node, "a link starts with `https://` or `http://` and a host, and has no spaces or password");
  }
  if (replace_all(url, "{pr}", "").find_first_of("{}") != std::string::npos) {
    yaml::fail(node, "the only placeholder in a link is `{pr}`");
  }
  return url;
}

std::string as_check_source(const yaml::Node& node) {
  static const RE2 form(R"((app:|@)\w[\w.-]*|\.(github|gitea|forgejo)/workflows/[^/]+\.ya?ml)");
  auto source = yaml::as_text(node);
  if (!RE2::FullMatch(source, form)) {
    yaml::fail(node, fmt::format("{} is neither an app (`app:SLUG`), an account (`@LOGIN`) nor a workflow file "
                                 "(`.github/workflows/NAME.yml`)",
                                 yaml::shown(source)));
  }
  return source;
}

}  // namespace mergebot::config
