#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>
#include <limits>

#include "server/admin.hpp"
#include "server/audit_log.hpp"
#include "server/routes/routes.hpp"

namespace mergebot::server {
namespace {

using store::DocumentKind;

template <typename Number>
Number whole_number(std::string_view text, std::string_view what) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < 0) {
    throw HttpError(400, fmt::format("{} must be a whole number", what));
  }
  return number;
}

std::optional<int> expected_version(const http::Request& request) {
  if (!request.headers.contains("If-Match")) return std::nullopt;
  std::string_view tag = http::header(request.headers, "If-Match");
  if (tag == "*") return std::nullopt;
  if (tag.starts_with("W/")) tag.remove_prefix(2);  // proxies that compress make an ETag weak
  if (tag.size() > 2 && tag.starts_with('"') && tag.ends_with('"')) tag = tag.substr(1, tag.size() - 2);
  return whole_number<int>(tag, "the version in If-Match");
}

policy::Edit edit_of(const Backend& backend, DocumentKind kind, const Call& call) {
  // The token is all that is proved, so the prefix keeps a claimed name apart from GitHub's logins.
  const std::string claimed = shorten(one_line(http::header(call.request.headers, "X-Mergebot-Author")), 100);
  std::string author = call.caller.empty() ? "api" : call.caller;
  if (!claimed.empty()) author += ":" + claimed;
  return {subject_of(call), kind, std::move(author), expected_version(call.request), backend.clock.now()};
}

http::Response document_response(const Backend& backend, DocumentKind kind, const Call& call,
                                 std::optional<int> version) {
  const Json described = describe_document(backend.store, subject_of(call), kind, version);
  http::Response response = json_response(described);
  response.headers["ETag"] = fmt::format("\"{}\"", described.at("version").get<int>());
  return response;
}

http::Response get_document(const Backend& backend, DocumentKind kind, const Call& call) {
  std::optional<int> version;
  if (call.path.contains("version")) version = whole_number<int>(call.path.at("version"), "the version");
  return document_response(backend, kind, call, version);
}

http::Response delete_document(const Backend& backend, DocumentKind kind, const Call& call) {
  return document_response(backend, kind, call,
                           engine::unset_document(backend.store, edit_of(backend, kind, call)).version);
}

http::Response put_document(const Backend& backend, DocumentKind kind, const Call& call) {
  // A client that forgot its body must not reset a repository to the defaults.
  if (call.request.body.empty()) throw InputError("the body is empty; send the YAML or JSON file as the body");
  const auto stored = engine::save_document(backend.store, edit_of(backend, kind, call), call.request.body);
  return document_response(backend, kind, call, stored.version);
}

http::Response get_versions(const Backend& backend, DocumentKind kind, const Call& call) {
  return json_response(document_versions(backend.store, subject_of(call), kind));
}

http::Response post_rollback(const Backend& backend, DocumentKind kind, const Call& call) {
  nlohmann::json body = parse_object(call.request.body);
  const nlohmann::json& version = body["version"];
  if (!version.is_number_unsigned() || version.get<std::uint64_t>() > std::numeric_limits<int>::max()) {
    throw InputError("`version` must be the number of the version to go back to");
  }
  const auto stored = engine::roll_back_document(backend.store, edit_of(backend, kind, call), version.get<int>());
  return document_response(backend, kind, call, stored.version);
}

http::Response post_simulation(const Backend& backend, const Call& call) {
  return json_response(simulate_pull(backend.store, subject_of(call), call.request.body));
}

http::Response get_audit(const Backend& backend, const Call& call) {
  store::AuditQuery query;
  if (call.query.contains("limit")) query.limit = whole_number<int>(call.query.at("limit"), "`limit`");
  if (call.query.contains("before")) query.before = whole_number<std::int64_t>(call.query.at("before"), "`before`");
  if (call.query.contains("pull")) query.pull = whole_number<int>(call.query.at("pull"), "`pull`");
  if (call.query.contains("since")) query.since = parse_since(call.query.at("since"), backend.clock.now());
  if (call.query.contains("bypasses")) {
    const auto& value = call.query.at("bypasses");
    if (!includes({"", "1", "true", "0", "false"}, value)) throw HttpError(400, "`bypasses` must be 1 or 0");
    query.bypasses = value != "0" && value != "false";
  }
  return json_response(describe_audit_page(read_audit_page(backend.store, subject_of(call), query)));
}

Json describe_check(const Check& check) {
  const bool classed = check.failure_class || failed(check);
  return {{"name", check.name},
          {"status", name_of(check.outcome)},
          {"class", classed ? Json(name_of(check.failure_class.value_or(FailureClass::new_failure))) : Json()},
          {"failure", or_null(one_line(check.failure_line))},
          {"evidence", or_null(check.evidence)},
          {"url", or_null(check.url)}};
}

Json describe_blocker(const Blocker& blocker) {
  return {{"cause", blocker.cause}, {"next_step", blocker.next_step}, {"waiting", blocker.passes_with_time()}};
}

http::Response get_pull(const Backend& backend, const Call& call) {
  const std::string repository = subject_of(call);
  const int number = whole_number<int>(call.path.at("number"), "the pull request's number");
  const auto view = backend.engine.view_pull(repository, number);
  if (!view) throw NotFound(fmt::format("{} has no pull request {}, or has sent no webhook yet", repository, number));
  return json_response({{"state", view->state},
                        {"head", view->head},
                        {"blockers", mapped(view->blockers, describe_blocker)},
                        {"checks", mapped(view->checks, describe_check)},
                        {"history", mapped(view->history, describe_audit_entry)}});
}

}  // namespace

void add_repository_routes(Routes& routes, const Backend& backend) {
  const auto add = [&](const char* method, const std::string& path, WorkerPool& pool, auto answer, auto... extra) {
    routes.push_back({method, path, on(pool, std::bind_front(answer, backend, extra...))});
  };
  const std::string repository = "/api/v1/repos/{owner}/{name}/";
  WorkerPool& database = backend.pools.database;
  for (const auto& subject : {repository, std::string("/api/v1/owners/{owner}/")}) {
    for (const DocumentKind kind : policy::document_kinds) {
      const std::string path = subject + std::string(name_of(kind));
      add("GET", path, database, get_document, kind);
      add("PUT", path, database, put_document, kind);
      add("DELETE", path, database, delete_document, kind);
      add("GET", path + "/versions", database, get_versions, kind);
      add("GET", path + "/versions/{version}", database, get_document, kind);
      add("POST", path + "/rollback", database, post_rollback, kind);
    }
    add("GET", subject + "audit", database, get_audit);
  }
  add("POST", repository + "rules/simulate", database, post_simulation);
  routes.back().scope = store::Scope::read;
  add("GET", repository + "pulls/{number}", backend.pools.forge, get_pull);
}

}  // namespace mergebot::server
